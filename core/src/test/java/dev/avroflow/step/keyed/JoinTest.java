package dev.avroflow.step.keyed;

import static dev.avroflow.step.keyed.Pipelines.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.UsageException;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.testing.Apache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinTest {
    @TempDir
    Path folder;

    private Path orders;
    private Path people;

    @BeforeEach
    void writeTables() throws IOException {
        orders = Pipelines.table(
                folder.resolve("orders.avro"), "id: int, person: int?", row(1, 7), row(2, null), row(3, 8));
        people = Pipelines.table(
                folder.resolve("people.avro"), "id: long?, name: string", row(7L, "Ann"), row(null, "Nobody"));
    }

    @Test
    void setsTheSidesFieldsApartAsAsked() {
        assertThat(join("on: person = id, prefix: person_"))
                .containsExactly("{'id':1,'person':7,'person_id':7,'person_name':'Ann'}");
        assertThat(join("on: {person: id}, type: left, as: buyer"))
                .containsExactly(
                        "{'id':1,'person':7,'buyer':{'id':7,'name':'Ann'}}",
                        "{'id':2,'person':null,'buyer':null}",
                        "{'id':3,'person':8,'buyer':null}");
    }

    @Test
    void runsTheSidesStepsAndKeepsASharedKeyOnce() {
        assertThat(join("steps: [aggregate: {by: 'id - 4 as id', values: max(name)}], on: id"))
                .containsExactly("{'id':3,'person':8,'max':'Ann'}");
    }

    @Test
    void joinsOneKeyWithMoreMatchesThanMemoryHolds() throws IOException {
        Object[][] many = IntStream.range(0, 9_000).mapToObj(n -> row(7, n)).toArray(Object[][]::new);
        Path side = Pipelines.table(folder.resolve("many.avro"), "person: int, n: int", many);

        assertThat(Pipelines.lines(orders, "- join: {from: '" + side + "', on: person}"))
                .isEqualTo(IntStream.range(0, 9_000)
                        .mapToObj(n -> "{'id':1,'person':7,'n':" + n + "}")
                        .toList());
    }

    @Test
    void keepsTwoTypesOfOneName() throws IOException {
        Path one = withDetail("one.avro", "'int'", "1");
        Path two = withDetail("two.avro", "'string'", "'a'");

        Path out = Pipelines.avro(Pipelines.of(one, "- join: {from: '" + two + "', on: id, prefix: other_}"), folder);

        assertThat(Apache.read(out))
                .singleElement()
                .hasToString(
                        "{'id': 1, 'detail': {'x': 1}, 'other_id': 1, 'other_detail': {'x': 'a'}}".replace('\'', '"'));
        assertThat(Apache.schemaOf(out).getField("other_detail").schema().getFullName())
                .isEqualTo("joined.Detail");
    }

    @Test
    void reportsARefusedRowOfTheSideWithItsOwnSource() {
        List<String> rejects = new ArrayList<>();
        PipelineSpec spec =
                Pipelines.of(orders, "- join: {from: '" + people + "', on: id = cast(name as int), as: buyer}");

        assertThat(Pipelines.lines(Pipelines.collecting(spec, rejects))).isEmpty();
        assertThat(rejects)
                .hasSize(2)
                .first()
                .asString()
                .startsWith("people.avro:1 ")
                .endsWith("{'id':7,'name':'Ann'}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "on: person = id|would both have 'id'",
                "on: person = name|the key is int in the rows, but string in the joined input",
                "on: person < id|only keys that are equal",
                "on: id, type: outer|'outer' is not known",
                "type: left|'on' is missing"
            })
    void refusesBadSettings(String settings, String message) {
        assertThatThrownBy(() -> join(settings))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    private List<String> join(String settings) {
        return Pipelines.lines(orders, "- join: {from: '" + people + "', " + settings + "}");
    }

    private Path withDetail(String name, String type, String value) throws IOException {
        Schema schema = Apache.row(
                "id: 'int'",
                "detail: {'type': 'record', 'name': 'Detail', 'fields': [{'name': 'x', 'type': " + type + "}]}");
        return Apache.write(
                folder.resolve(name),
                schema,
                List.of(Apache.fromJson(schema, "{'id': 1, 'detail': {'x': " + value + "}}")));
    }
}
