package dev.avroflow.step.keyed;

import static dev.avroflow.step.keyed.Pipelines.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.UsageException;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateTest {
    @TempDir
    Path folder;

    @Test
    void namesColumnsAndComputesOverAggregates() throws IOException {
        Path in = Pipelines.table(
                folder.resolve("in.avro"),
                "k: string?, n: int?",
                row("b", null),
                row(null, 7),
                row("b", 2),
                row("a", 1),
                row("b", 3));

        assertThat(Pipelines.lines(in, """
                        - aggregate:
                            by: [k as key]
                            values: [count(*), "key || '!' as loud", max(n) - min(n) as spread, first(n), last(n), any_value(n)]
                        """))
                .containsExactly(
                        "{'key':'a','count':1,'loud':'a!','spread':0,'first':1,'last':1,'any_value':1}",
                        "{'key':'b','count':3,'loud':'b!','spread':1,'first':null,'last':3,'any_value':2}",
                        "{'key':null,'count':1,'loud':null,'spread':0,'first':7,'last':7,'any_value':7}");
    }

    @Test
    void namesAKeyAfterTheEndOfItsPath() {
        assertThat(Pipelines.lines(Project.ORDERS, "- aggregate: {by: [customer.country], values: {orders: count(*)}}"))
                .isNotEmpty()
                .allMatch(line -> line.matches("\\{'country':'\\w+','orders':\\d+}"));
    }

    @Test
    void doesNotCountMergedRowsAsLeftOut() throws IOException {
        Path in = Pipelines.table(folder.resolve("in.avro"), "n: int", row(1), row(1), row(2), row(3));
        PipelineSpec spec = Pipelines.of(in, "[distinct, aggregate: {values: sum(n)}]");

        assertThat(Runs.run(spec.withTarget(Runs.at(folder.resolve("out.avro"))))
                        .filtered())
                .isEqualTo(1);
    }

    @Test
    void mergesMoreGroupsThanAWorkerRemembers() throws IOException {
        int groups = 10_000;
        Object[][] rows =
                IntStream.range(0, 2 * groups).mapToObj(n -> row(n % groups, n)).toArray(Object[][]::new);
        Path in = Pipelines.table(folder.resolve("in.avro"), "k: int, n: int", rows);

        assertThat(Pipelines.lines(in, "- aggregate: {by: k, values: array_agg(n) as n}"))
                .isEqualTo(IntStream.range(0, groups)
                        .mapToObj(k -> "{'k':" + k + ",'n':[" + k + "," + (k + groups) + "]}")
                        .toList());
    }

    @Test
    void givesOneRowForNoInputUnlessThereAreKeys() throws IOException {
        Path in = Pipelines.table(folder.resolve("in.avro"), "n: int");

        assertThat(Pipelines.lines(
                        in,
                        "- aggregate: {values: 'count(*), sum(n), min(n), array_agg(n), count(distinct n) as kinds'}"))
                .containsExactly("{'count':0,'sum':null,'min':null,'array_agg':null,'kinds':0}");
        assertThat(Pipelines.lines(in, "- aggregate: {by: n, values: count(*)}"))
                .isEmpty();
    }

    @Test
    void refusesOnlyASumThatEndsOutOfRange() throws IOException {
        long most = Long.MAX_VALUE;
        Path in = Pipelines.table(
                folder.resolve("in.avro"),
                "k: int, n: long",
                row(1, most),
                row(2, most),
                row(1, most),
                row(2, 1L),
                row(1, -most));
        List<String> rejects = new ArrayList<>();

        assertThat(Pipelines.lines(
                        Pipelines.collecting(Pipelines.of(in, "- aggregate: {by: k, values: sum(n)}"), rejects)))
                .containsExactly("{'k':1,'sum':" + most + "}");
        assertThat(rejects)
                .singleElement()
                .asString()
                .startsWith("in.avro:2 sum(n): '9223372036854775808' is a sum too large for a long.");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40, 600, 2_046})
    void roundsAFloatingSumOnce(int exponents) throws IOException {
        Random random = new Random(exponents);
        List<Double> values = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            double value = Math.scalb(1 + random.nextDouble(), 1_023 - random.nextInt(exponents));
            values.addAll(List.of(value, -value, Math.scalb(random.nextDouble(), 1_000 - random.nextInt(exponents))));
        }
        Collections.shuffle(values, random);
        Path in = Pipelines.table(
                folder.resolve("in.avro"),
                "x: double",
                values.stream().map(Pipelines::row).toArray(Object[][]::new));

        Path out = Pipelines.avro(Pipelines.of(in, "- aggregate: {values: sum(x)}"), folder);

        BigDecimal exact = values.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        assertThat(((GenericRecord) Apache.read(out).get(0)).get("sum")).isEqualTo(exact.doubleValue());
    }

    @Test
    void leavesARowThatFailsOutOfEveryAggregate() throws IOException {
        Path in = Pipelines.table(
                folder.resolve("in.avro"), "k: int, text: string", row(1, "4"), row(1, "x"), row(2, "y"));
        List<String> rejects = new ArrayList<>();
        PipelineSpec spec =
                Pipelines.of(in, "- aggregate: {by: k, values: 'count(distinct text), sum(cast(text as int))'}");

        assertThat(Pipelines.lines(Pipelines.collecting(spec, rejects))).containsExactly("{'k':1,'count':1,'sum':4}");
        assertThat(rejects).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{by: k, values: {x: n + 1}}|may differ within a group",
                "{values: {x: sum(k)}}|sum takes one number, but is given (string)",
                "{values: [sum(n), sum(n + 1)]}|two columns would be called 'sum'",
                "{values: {x: sum(m)}}|no field 'm'",
                "{}|nothing to aggregate"
            })
    void refusesBadSettings(String settings, String message) throws IOException {
        Path in = Pipelines.table(folder.resolve("in.avro"), "k: string, n: int");

        assertThatThrownBy(() -> Pipelines.lines(in, "- aggregate: " + settings))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}
