package dev.avroflow.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.batch.Refusals;
import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.engine.preview.Trial;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.function.Functions;
import dev.avroflow.fuzz.Mutator;
import dev.avroflow.fuzz.Rows;
import dev.avroflow.fuzz.Subject;
import dev.avroflow.fuzz.Vocabulary;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * Expressions are parsed, typed, and evaluated for records with extreme values. Nothing else speaks their dialect, so
 * a value is confirmed if it is the same for its record alone, and Apache Avro finds it to be of the declared type.
 */
public final class ExpressionSubject implements Subject {
    private final List<String> seeds = new ArrayList<>();
    private final Vocabulary vocabulary;
    private final Batch records;
    private final RunContext context =
            new RunContext(Runs.from("-").withParameters(Sample.parameters()), RunSettings.defaults());

    public ExpressionSubject(Path folder) throws IOException {
        Stream.concat(ExpressionTest.values(), ExpressionTest.mistakes())
                .forEach(row -> seeds.add((String) row.get()[0]));
        Functions.builtIn()
                .values()
                .forEach(family ->
                        family.forEach(function -> seeds.add(function.manual().example())));
        vocabulary = new Vocabulary(seeds);
        List<Object> values = new ArrayList<>(List.of(Sample.record()));
        values.addAll(RandomData.of(Sample.SCHEMA, 3, 1));
        Path file = Apache.write(folder.resolve("records.avro"), Sample.SCHEMA, values);
        records = Rows.read("avro", Files.readAllBytes(file), Options.NONE)
                .batches()
                .get(0);
    }

    @Override
    public int trials() {
        return 4_000;
    }

    @Override
    public Trial next(Mutator mutator) {
        return new Trial(mutator.text(mutator.pick(seeds), vocabulary).getBytes(UTF_8), input -> {
            Expression expression =
                    Expressions.compile(Setting.of(new String(input, UTF_8), "expression"), records.schema(), context);
            List<Optional<Object>> together = evaluate(expression, records);
            int row = mutator.below(records.size());
            assertThat(evaluate(expression, records.slice(row, row + 1))).containsExactly(together.get(row));
            return together.get(row).isPresent() ? Outcome.CONFIRMED : Outcome.READ;
        });
    }

    /** A record with the value for each row, unless the row is refused. */
    private static List<Optional<Object>> evaluate(Expression expression, Batch batch) throws IOException {
        Map<Integer, ValueException> refused = new HashMap<>();
        Schema schema = Schemas.record("Result", List.of(Schemas.field("result", expression.type())));
        Batch result = batch.with(schema, new RecordVector(batch.size(), expression.evaluate(batch, refused)));
        Rows rows = new Rows(
                schema, List.of(((Refusals) (whole, row, why) -> {}).refuseAll(result, refused)), batch.size());
        Iterator<Object> values = rows.values().iterator();
        try {
            rows.json();
        } catch (DataException unwritable) {
            // Random bytes need not be a number.
        }
        return IntStream.range(0, batch.size())
                .mapToObj(row -> refused.containsKey(row) ? Optional.empty() : Optional.of(values.next()))
                .toList();
    }
}
