package dev.avroflow.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Expressions that must leave the values of any schema as they are. */
class RandomShapeTest {
    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void identitiesChangeNothing(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        Path source = Apache.write(folder.resolve("in.avro"), schema, RandomData.ordinary(schema, 30, seed));
        List<String> expected = Runs.lines(source);
        for (String identity : List.of(
                "%s",
                "coalesce(%1$s, %1$s)",
                "[%s][0]",
                "record('a', %s).a",
                "map('k', %s)[k]",
                "if(%1$s is not distinct from %1$s, %1$s, null)",
                "array_sort([%1$s, %1$s])[1]",
                "greatest(%1$s, %1$s)")) {
            Map<String, String> fields = new LinkedHashMap<>();
            schema.getFields().forEach(field -> fields.put(field.name(), identity.formatted('"' + field.name() + '"')));
            assumeTrue(!fields.isEmpty());
            assertThat(Runs.lines(Runs.from(source).withStep(Runs.step("set", fields))))
                    .as(identity)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFieldCanBeAddedToAnyRecord(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        Path source = Apache.write(folder.resolve("in.avro"), schema, RandomData.ordinary(schema, 30, seed));
        List<String> paths = new ArrayList<>();
        collectPaths(schema, "$", 5, paths);
        Collections.shuffle(paths, new Random(seed));
        for (String path : paths.subList(0, Math.min(6, paths.size()))) {
            Path copy = folder.resolve(paths.indexOf(path) + ".avro");
            Runs.run(Runs.from(source)
                    .withStep(Runs.step("set", Map.of(path + ".extra", "1")))
                    .withTarget(Runs.at(copy)));
            assertThat(Apache.read(copy)).as(path).hasSize(30);
            assertThat(Runs.lines(Runs.from(copy).withStep(Runs.step("select", Map.of("v", path + ".extra is null")))))
                    .as(path)
                    .isEqualTo(Runs.lines(
                            Runs.from(source).withStep(Runs.step("select", Map.of("v", path + " is null")))));
            assertThat(Runs.lines(Runs.from(copy).withStep(Runs.step("drop", path + ".extra"))))
                    .as(path)
                    .isEqualTo(Runs.lines(source));
        }
    }

    /** The paths to records that lie in no union of several types. */
    private static void collectPaths(Schema type, String path, int depth, List<String> paths) {
        List<Schema> branches = Schemas.branches(type);
        if (depth == 0 || branches.size() != 1) {
            return;
        }
        Schema only = branches.get(0);
        if (only.getType() == Schema.Type.RECORD) {
            paths.add(path);
            only.getFields()
                    .forEach(
                            field -> collectPaths(field.schema(), path + ".\"" + field.name() + '"', depth - 1, paths));
        } else if (only.getType() == Schema.Type.ARRAY || only.getType() == Schema.Type.MAP) {
            collectPaths(ValueType.of(only).element(), path + "[*]", depth - 1, paths);
        }
    }
}
