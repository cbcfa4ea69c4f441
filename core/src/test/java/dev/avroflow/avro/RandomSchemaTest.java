package dev.avroflow.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomSchemaTest {
    private static final List<String> CODECS = List.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz");

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsWhatApacheWritesAndWritesWhatApacheReads(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        List<Object> values = RandomData.of(schema, 60, seed);
        Path in = Apache.write(folder.resolve("in.avro"), schema, values, CODECS.get(seed % 6), 32 << (seed % 12));
        Path out = folder.resolve("out.avro");

        Runs.copy(in, Runs.at(out, "codec", CODECS.get(seed / 6 % 6), "block-size", 32 << (seed % 13)));

        assertThat(Apache.schemaOf(out)).hasToString(schema.toString());
        assertThat(Apache.records(out)).isEqualTo(Apache.comparable(schema, values));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void writesAvroJsonThatApacheReads(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        List<Object> values = RandomData.of(schema, 40, seed);
        Path in = Apache.write(folder.resolve("in.avro"), schema, values);

        List<Object> read = new ArrayList<>();
        for (String line : Runs.text(in, "avro-json").split("\n", 0)) {
            read.add(Apache.fromJson(schema, line.replace("'", "\\u0027")));
        }

        assertThat(Apache.comparable(schema, read)).isEqualTo(Apache.comparable(schema, values));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void skipsAndReordersFieldsAsApacheDoes(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        Path in = Apache.write(folder.resolve("in.avro"), schema, RandomData.of(schema, 40, seed));
        Random random = new Random(seed);
        List<Schema.Field> kept = new ArrayList<>();
        schema.getFields().stream()
                .filter(field -> random.nextBoolean())
                .forEach(field -> kept.add(new Schema.Field(field, field.schema())));
        Collections.shuffle(kept, random);
        kept.add(new Schema.Field("added", Schema.create(Schema.Type.STRING), null, "new"));
        Schema reader = Schema.createRecord("Reader", null, null, false, kept);
        Path out = folder.resolve("out.avro");

        Runs.copy(Runs.at(in, "schema", reader), out);

        assertThat(Apache.records(out)).isEqualTo(Apache.comparable(reader, Apache.read(in, reader)));
    }
}
