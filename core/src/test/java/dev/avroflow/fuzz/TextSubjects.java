package dev.avroflow.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.avroflow.config.Options;
import dev.avroflow.engine.preview.Trial;
import dev.avroflow.schema.Names;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** CSV and plain JSON, with a schema and with inferred types, judged by FastCSV and Jackson. */
public final class TextSubjects {
    private static final String TABLE = """
            id,name,day,at,price,ratio,paid
            1,"Hopper, ""G\""",2024-02-29,2024-03-01T09:30:00Z,12.50,0.25,true
            -20,Zoë,,2024-03-01 23:59:59.123+02:00,-0.99,1.5e-7,false
            300,"two
            lines",1815-12-10,,1234.00,3,
            """;
    private static final Schema TABLE_SCHEMA = Apache.row(
            "id: 'long'",
            "name: 'string'",
            "day: ['null', {'type': 'int', 'logicalType': 'date'}]",
            "at: ['null', {'type': 'long', 'logicalType': 'timestamp-micros'}]",
            "price: {'type': 'bytes', 'logicalType': 'decimal', 'precision': 20, 'scale': 2}",
            "ratio: 'double'",
            "paid: ['null', 'boolean']");

    private TextSubjects() {}

    /** A text, and the options with the schema that it was written in. */
    private record Seed(String text, Options options) {}

    private static List<Seed> seeds(Path folder, String format) throws IOException {
        List<Seed> seeds = new ArrayList<>();
        for (Schema schema : Rows.smallSchemas(60)) {
            Path file = Apache.write(folder.resolve("seed.avro"), schema, RandomData.of(schema, 2, seeds.size()));
            Rows.attempt(() -> Runs.text(file, format))
                    .ifPresent(text -> seeds.add(new Seed(text, Rows.withSchema(schema))));
        }
        return seeds;
    }

    /** Delimited text. */
    public static final class Csv implements Subject {
        private static final Options TYPED = Rows.withSchema(TABLE_SCHEMA);
        private static final String SPREADSHEET =
                "sep=;\r\nItem;Price;Day;\r\n;€;;\r\nTea;1.234,50;31.01.2024;\r\nInk;-2,00;1 Feb 2024;\r\n;;;\r\nTotal;1.232,50;;\r\n";

        private final List<Seed> seeds;
        private final Vocabulary vocabulary;

        public Csv(Path folder) throws IOException {
            seeds = seeds(folder, "csv");
            vocabulary = new Vocabulary(
                    Stream.concat(Stream.of(TABLE, SPREADSHEET), seeds.stream().map(Seed::text))
                            .toList());
        }

        @Override
        public int trials() {
            return 2_200;
        }

        @Override
        public Trial next(Mutator mutator) {
            Seed seed = mutator.oneIn(2) ? new Seed(TABLE, TYPED) : mutator.pick(seeds);
            boolean inferred = mutator.oneIn(2);
            Options options = inferred ? Options.NONE : seed.options();
            if (mutator.oneIn(5) || (!inferred && !seed.text().equals(TABLE))) {
                return new Trial(mutator.file(inferred ? SPREADSHEET : seed.text(), vocabulary), input -> {
                    Agreement.of(Rows.read("csv", input, options));
                    return Outcome.READ;
                });
            }
            return new Trial(
                    mutator.file(seed.text(), vocabulary),
                    input -> compare(Rows.read("csv", input, options.with("delimiter", ",")), input));
        }

        private static Outcome compare(Rows rows, byte[] input) throws IOException {
            List<JsonNode> ours = Agreement.of(rows);
            List<List<String>> theirs =
                    Rows.attempt(() -> cells(new String(input, UTF_8))).orElse(List.of());
            List<String> names =
                    rows.schema().getFields().stream().map(Names::external).toList();
            // In a single column, FastCSV cannot tell a blank line from "".
            if (theirs.isEmpty() || names.size() < 2 || !theirs.get(0).equals(names)) {
                return Outcome.READ;
            }
            List<List<String>> records =
                    theirs.stream().skip(1).filter(TextSubjects::hasText).toList();
            List<JsonNode> read = ours.stream()
                    .filter(row -> hasText(row.valueStream()
                            .map(cell -> cell.isNull() ? "" : cell.asText())
                            .toList()))
                    .toList();
            assertThat(read).hasSameSizeAs(records);
            for (int row = 0; row < read.size(); row++) {
                for (int column = 0; column < names.size(); column++) {
                    Agreement.checkCell(
                            read.get(row).get(names.get(column)),
                            records.get(row).get(column));
                }
            }
            return Outcome.CONFIRMED;
        }

        private static List<List<String>> cells(String text) throws IOException {
            try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(text)) {
                return reader.stream().map(CsvRecord::getFields).toList();
            }
        }
    }

    /** Lines of JSON, and arrays. */
    public static final class Json implements Subject {
        private final List<Seed> lines;
        private final List<Seed> arrays;
        private final Vocabulary vocabulary;

        public Json(Path folder) throws IOException {
            lines = seeds(folder, "jsonl");
            arrays = seeds(folder, "json");
            vocabulary = new Vocabulary(lines.stream().map(Seed::text).toList());
        }

        @Override
        public int trials() {
            return 2_000;
        }

        @Override
        public Trial next(Mutator mutator) {
            boolean isArray = mutator.oneIn(2);
            boolean inferred = mutator.oneIn(2);
            Seed seed = mutator.pick(isArray ? arrays : lines);
            return new Trial(mutator.file(seed.text(), vocabulary), input -> {
                Rows rows = Rows.read(isArray ? "json" : "jsonl", input, inferred ? Options.NONE : seed.options());
                List<JsonNode> ours = Agreement.of(rows);
                Optional<List<JsonNode>> theirs = Rows.attempt(() -> Agreement.parse(input))
                        .map(values ->
                                isArray && values.size() == 1 && values.get(0).isArray()
                                        ? values.get(0).valueStream().toList()
                                        : values)
                        .filter(values -> values.stream().allMatch(JsonNode::isObject));
                theirs.ifPresent(values -> {
                    assertThat(ours).hasSameSizeAs(values);
                    IntStream.range(0, ours.size())
                            .forEach(row -> Agreement.check(ours.get(row), values.get(row), inferred));
                });
                return theirs.isPresent() ? Outcome.CONFIRMED : Outcome.READ;
            });
        }
    }

    private static boolean hasText(List<String> cells) {
        return !cells.stream().allMatch(String::isBlank);
    }
}
