package dev.avroflow.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.config.Endpoint;
import dev.avroflow.error.DataException;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reading through another schema, and files whose schemas differ. */
class ResolutionTest {
    private static final String MILLIS = "{'type': 'long', 'logicalType': 'timestamp-millis'}";
    private static final String MICROS = "{'type': 'long', 'logicalType': 'timestamp-micros'}";
    private static final String COLOURS = "{'type': 'enum', 'name': 'C', 'symbols': ['RED', 'BLUE']}";

    @TempDir
    Path folder;

    static Stream<String[]> exact() {
        return Stream.of(
                new String[] {"'int'", "7", "'long'", "7"},
                new String[] {"'int'", "7", "'float'", "7.0"},
                new String[] {"'float'", "0.5", "'double'", "0.5"},
                new String[] {"'string'", "'hi'", "'bytes'", "'aGk='"},
                new String[] {"'bytes'", "'hi'", "'string'", "'hi'"},
                new String[] {"'long'", "16777217", "['float', 'double']", "16777217.0"},
                new String[] {"['null', 'int']", "{'int': 3}", "'long'", "3"},
                new String[] {"['int', 'string']", "{'string': 'x'}", "['null', 'string']", "'x'"},
                new String[] {MILLIS, "1500", MICROS, "'1970-01-01T00:00:01.500Z'"},
                new String[] {MICROS, "-1000", MILLIS, "'1969-12-31T23:59:59.999Z'"},
                new String[] {MILLIS, "1500", "'long'", "1500"},
                new String[] {decimal(4, 2), "'\\u0004\\u00e2'", decimal(12, 4), "12.5000"},
                new String[] {decimal(4, 2), "'\\u0004\\u00e2'", decimal(3, 1), "12.5"},
                new String[] {
                    COLOURS, "'BLUE'", "{'type': 'enum', 'name': 'C', 'symbols': ['X', 'RED'], 'default': 'X'}", "'X'"
                },
                new String[] {
                    "{'type': 'map', 'values': 'int'}",
                    "{'a': 1}",
                    "{'type': 'map', 'values': ['null', 'double']}",
                    "{'a':1.0}"
                });
    }

    @ParameterizedTest
    @MethodSource("exact")
    void convertsExactly(String written, String value, String wanted, String expected) throws IOException {
        assertThat(read(written, value, wanted)).containsExactly("{'v':" + expected + "}");
    }

    static Stream<String[]> refused() {
        return Stream.of(
                new String[] {
                    "'long'",
                    "9007199254740993",
                    "'double'",
                    "record 1, field v: '9007199254740993' would be rounded as a double"
                },
                new String[] {
                    MICROS, "1", MILLIS, "field v: '1970-01-01T00:00:00.000001Z' is finer than timestamp-millis holds"
                },
                new String[] {MILLIS, "9223372036854775807", MICROS, "is outside the range of timestamp-micros"},
                new String[] {
                    MILLIS,
                    "1",
                    MILLIS.replace("'timestamp", "'local-timestamp"),
                    "timestamp-millis cannot become local-timestamp-millis"
                },
                new String[] {decimal(6, 3), "'\\u0004\\u00d3'", decimal(6, 2), "'1.235' has more than 2 decimal places"
                },
                new String[] {
                    decimal(6, 2), "'\\u0004\\u00e2'", decimal(3, 2), "'12.50' has more than 1 digits before the point"
                },
                new String[] {"'bytes'", "'\\u00ff'", "'string'", "is not UTF-8 text"},
                new String[] {"['null', 'int']", "null", "'int'", "field v: the value is null, but the type is int"},
                new String[] {
                    "['int', 'string']",
                    "{'string': 'x'}",
                    "'int'",
                    "record 1, field v: 'x' does not fit: string cannot become int"
                },
                new String[] {"'int'", "1", "'string'", "does not fit the schema Row: field v: int cannot become string"
                },
                new String[] {
                    COLOURS,
                    "'BLUE'",
                    "{'type': 'enum', 'name': 'C', 'symbols': ['RED']}",
                    "'BLUE' is not a symbol of enum C"
                });
    }

    @ParameterizedTest
    @MethodSource("refused")
    void refusesAnyLoss(String written, String value, String wanted, String message) {
        assertThatThrownBy(() -> read(written, value, wanted))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(message);
    }

    @Test
    void followsAliasesAndFillsDefaults() throws IOException {
        Schema reader = Apache.row(
                "id: 'long', 'aliases': ['number']",
                "tags: {'type': 'map', 'values': {'type': 'array', 'items': 'bytes'}}, 'default': {'k': ['\\u00ff']}",
                "who: {'type': 'record', 'name': 'Who', 'fields': [{'name': 'c', 'type': " + COLOURS
                        + ", 'default': 'BLUE'}]}, 'default': {}",
                "note: ['null', 'string'], 'default': null");
        Path file = file("a.avro", "{'number': 1, 'old': 'x'}", "number: 'int'", "old: 'string'");

        assertThat(Runs.lines(Runs.at(file, "schema", reader)))
                .containsExactly("{'id':1,'tags':{'k':['/w==']},'who':{'c':'BLUE'},'note':null}");
        assertThatThrownBy(() -> Runs.lines(Runs.at(file, "schema", Apache.row("numbr: 'int'"))))
                .hasMessageEndingWith(
                        "field numbr: the data has no such field. Give it a default or an alias. Did you mean 'number'?");
    }

    @Test
    void keepsRecordsOfOneNameInTwoNamespacesApart() throws IOException {
        String us = "{'type': 'record', 'name': 'us.Address', 'fields': [{'name': 'code', 'type': 'string'}]}";
        String uk = us.replace("us.", "uk.");
        Path file = file("a.avro", "{'v': {'uk.Address': {'code': 'N1'}}}", "v: [" + us + "," + uk + "]");

        assertThat(Runs.text(Runs.at(file, "schema", Apache.row("v: ['null', " + us + "," + uk + "]")), "avro-json"))
                .contains("uk.Address");
    }

    @Test
    void mergesFilesByNameInEitherOrder() throws IOException {
        Path a = file(
                "a.avro",
                "{'id': 1, 'at': 1, 'c': 'RED', 'old': 'x'}",
                "id: 'int'",
                "at: " + MILLIS,
                "c: " + COLOURS,
                "old: 'string'");
        Path b = file(
                "b.avro",
                "{'c': 'GREY', 'at': 1, 'id': 2, 'n': 5}",
                "c: " + COLOURS.replace("BLUE", "GREY"),
                "at: " + MICROS,
                "id: 'long'",
                "n: 'int', 'default': 9");

        assertThat(Runs.lines(folder))
                .containsExactly(
                        "{'id':1,'at':'1970-01-01T00:00:00.001Z','c':'RED','old':'x','n':9}",
                        "{'id':2,'at':'1970-01-01T00:00:00.000001Z','c':'GREY','old':null,'n':5}");
        assertThat(Runs.lines(Endpoint.of(b.toString(), a.toString())))
                .containsExactly(
                        "{'c':'GREY','at':'1970-01-01T00:00:00.000001Z','id':2,'n':5,'old':null}",
                        "{'c':'RED','at':'1970-01-01T00:00:00.001Z','id':1,'n':9,'old':'x'}");
    }

    @Test
    void namesBothFilesOfAConflict() throws IOException {
        Path a = file("a.avro", "{'v': 1}", "v: 'int'");
        file("b.avro", "{'w': 1}", "w: 'int'");
        Path c = file("c.avro", "{'v': 'x'}", "v: 'string'");

        assertThatThrownBy(() -> Runs.lines(folder))
                .hasMessageContaining("field v is int in " + a + " but string in " + c);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void mergesARandomSchemaWithAPartOfItself(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        Schema.Field first = schema.getFields().get(0);
        Schema part = Schema.createRecord("Part", null, null, false, List.of(new Schema.Field(first, first.schema())));
        Path whole = Apache.write(folder.resolve("in/" + seed % 2 + ".avro"), schema, RandomData.of(schema, 10, seed));
        Apache.write(folder.resolve("in/" + (seed + 1) % 2 + ".avro"), part, RandomData.of(part, 5, seed));

        Runs.copy(folder.resolve("in"), folder.resolve("out.avro"));

        assertThat(Apache.read(folder.resolve("out.avro"))).hasSize(15);
        assertThat(Runs.lines(folder.resolve("out.avro"))).containsSequence(Runs.lines(whole));
    }

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @Test
    void understandsASchemaPastedFromAPage() throws IOException {
        Path file = file("a.avro", "{'ticker': 'X'}", "ticker: 'string'");
        Path pasted = Files.writeString(
                folder.resolve("pasted.avsc"),
                "\uFEFF{\r\n\r\n“Name”:”quote”,\u00a0“Type”:”record”, “Namespace”:”market”,\n“Fields”:[{“name”:”ticker”,”type”:”string”},]}");

        assertThat(Runs.schemaOf(Runs.at(file, "schema", pasted)).getFullName()).isEqualTo("market.quote");
    }

    private List<String> read(String written, String value, String wanted) throws IOException {
        return Runs.lines(
                Runs.at(file("a.avro", "{'v': " + value + "}", "v: " + written), "schema", Apache.row("v: " + wanted)));
    }

    private Path file(String name, String record, String... fields) throws IOException {
        Schema schema = Apache.row(fields);
        return Apache.write(folder.resolve(name), schema, List.of(Apache.fromJson(schema, record)));
    }

    private static String decimal(int precision, int scale) {
        return Schemas.decimal(precision, scale).toString();
    }
}
