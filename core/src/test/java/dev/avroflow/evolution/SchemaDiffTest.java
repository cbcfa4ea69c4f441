package dev.avroflow.evolution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomSchemas;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.junit.jupiter.api.Test;

class SchemaDiffTest {
    private static final List<String> TYPES = List.of(
            "'null'",
            "'int'",
            "'long'",
            "'float'",
            "'double'",
            "'string'",
            "'bytes'",
            "['null', 'int']",
            "['long', 'null']",
            "['int']",
            "['int', 'string']",
            "['null', 'double', 'bytes']",
            "{'type': 'array', 'items': 'int'}",
            "{'type': 'array', 'items': ['null', 'long']}",
            "{'type': 'map', 'values': 'int'}",
            "['null', 'int', {'type': 'array', 'items': 'long'}]",
            "{'type': 'fixed', 'name': 'F', 'size': 2}",
            "{'type': 'fixed', 'name': 'F', 'size': 3}",
            "{'type': 'fixed', 'name': 'G', 'size': 2, 'aliases': ['F']}",
            "{'type': 'enum', 'name': 'E', 'symbols': ['A', 'B']}",
            "{'type': 'enum', 'name': 'n.E', 'symbols': ['A'], 'default': 'A'}",
            "{'type': 'enum', 'name': 'E', 'symbols': ['C', 'B', 'A']}",
            "{'type': 'record', 'name': 'R', 'fields': [{'name': 'a', 'type': 'int'}]}",
            "{'type': 'record', 'name': 'S', 'fields': [{'name': 'a', 'type': 'int'}]}",
            "{'type': 'record', 'name': 'R', 'fields': [{'name': 'b', 'type': 'int', 'aliases': ['a']}]}",
            "{'type': 'record', 'name': 'R', 'fields': []}",
            "['string', {'type': 'record', 'name': 'R', 'fields': [{'name': 'a', 'type': 'long'}, {'name': 'next', 'type': ['null', 'R'], 'default': null}]}]");

    private static boolean apacheReads(Schema reader, Schema writer) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
                        .getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }

    private static Schema decimal(int precision, int scale) {
        return Apache.row("price: " + Schemas.decimal(precision, scale));
    }

    @Test
    void plainTypesAreJudgedAsApacheJudgesThem() {
        for (String was : TYPES) {
            for (String is : TYPES) {
                Schema before = Apache.row("f: " + was);
                Schema after = Apache.row("f: " + is);
                assertThat(new SchemaDiff(before, after).compatibility())
                        .as(was + " to " + is)
                        .isEqualTo(Compatibility.of(apacheReads(after, before), apacheReads(before, after)));
            }
        }
    }

    @Test
    void nothingPassesThatApacheRefuses() {
        for (int seed = 0; seed < 200; seed++) {
            Schema before = RandomSchemas.record(seed);
            assertThat(new SchemaDiff(before, RandomSchemas.record(seed)).changes())
                    .isEmpty();
            Schema after = RandomSchemas.record(seed + 1);
            assertThat(apacheReads(after, before)
                            || !new SchemaDiff(before, after).compatibility().meets(Compatibility.BACKWARD))
                    .isTrue();
        }
    }

    @Test
    void aChangeOfMeaningBreaksThoughApacheAcceptsIt() {
        Function<String, Schema> time =
                name -> Apache.row("at: ['null', 'string', {'type': 'long', 'logicalType': '" + name + "'}]");
        for (List<Schema> pair : List.of(
                List.of(decimal(9, 2), decimal(11, 4)),
                List.of(decimal(9, 2), Apache.row("price: 'string'")),
                List.of(time.apply("timestamp-millis"), time.apply("timestamp-micros")),
                List.of(time.apply("timestamp-millis"), time.apply("local-timestamp-millis")))) {
            assertThat(apacheReads(pair.get(1), pair.get(0))).isTrue();
            assertThat(new SchemaDiff(pair.get(0), pair.get(1)).changes())
                    .singleElement()
                    .satisfies(change -> {
                        assertThat(change.compatibility()).isEqualTo(Compatibility.NONE);
                        assertThat(change.advice()).contains("wrong values");
                    });
        }
        assertThat(new SchemaDiff(decimal(9, 2), decimal(12, 2)).compatibility())
                .isEqualTo(Compatibility.BACKWARD);
    }

    @Test
    void eachChangeHasItsPathAndRemedy() {
        Schema before =
                Apache.row("name: 'string'", "tags: {'type': 'map', 'values': 'int'}", "n: 'int', 'default': 1");
        Schema after = Apache.row(
                "title: 'string'", "tags: {'type': 'map', 'values': ['null', 'int']}", "n: 'int', 'default': 2");
        assertThat(new SchemaDiff(before, after)
                        .changes().stream()
                                .map(change ->
                                        change.path() + ": " + change.description() + ", " + change.compatibility()))
                .containsExactly(
                        "title: field added: string, forward",
                        "tags[*]: now takes null, backward",
                        "n: default changed from 1 to 2, full",
                        "name: field removed: string, backward");
        assertThat(new SchemaDiff(before, after).changes().get(0).advice())
                .isEqualTo("Give it a default. If it is name renamed, add \"aliases\": [\"name\"].");
    }
}
