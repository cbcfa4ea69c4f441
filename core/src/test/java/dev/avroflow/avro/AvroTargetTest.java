package dev.avroflow.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroTargetTest {
    private static final Schema SCHEMA = Apache.row("id: 'long'", "text: 'string'");

    @TempDir
    Path folder;

    private Path in;
    private Path out;

    @BeforeEach
    void writeInput() throws IOException {
        in = Apache.write(folder.resolve("in.avro"), SCHEMA, RandomData.of(SCHEMA, 60_000, 1));
        out = folder.resolve("out.avro");
    }

    @Test
    void usesSnappyAndKeepsUserMetadata() throws IOException {
        Runs.copy(in, Runs.at(out, "meta", List.of("owner=data team", "formula=a=b")));

        try (DataFileReader<Object> reader = new DataFileReader<>(out.toFile(), new GenericDatumReader<>())) {
            assertThat(Stream.of("avro.codec", "owner", "formula").map(reader::getMetaString))
                    .containsExactly("snappy", "data team", "a=b");
        }
        assertThatThrownBy(() -> Runs.copy(in, Runs.at(out, "mode", "replace", "meta", "avro.codec=x")))
                .hasMessageContaining("reserved");
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 65_536, 600_000})
    void writesBlocksOfAboutTheGivenSize(int size) throws IOException {
        Runs.copy(in, Runs.at(out, "codec", "null", "block-size", size));

        int blocks = 0;
        try (DataFileReader<Object> reader = new DataFileReader<>(out.toFile(), new GenericDatumReader<>())) {
            for (; reader.hasNext(); blocks++) {
                assertThat(reader.getBlockCount()).isPositive();
                reader.nextBlock();
            }
        }
        assertThat(Files.size(out) / blocks).isBetween(size / 2L, size * 3L / 2);
        assertThat(Apache.read(out)).isEqualTo(Apache.read(in));
    }

    @Test
    void compressesBetterAtAHigherLevel() throws IOException {
        Runs.copy(in, Runs.at(out, "codec", "deflate", "level", 1));
        long quick = Files.size(out);
        Runs.copy(in, Runs.at(out, "codec", "deflate", "level", 9, "mode", "replace"));

        assertThat(Files.size(out)).isLessThan(quick);
        assertThatThrownBy(() -> Runs.copy(in, Runs.at(out, "level", 3, "mode", "replace")))
                .hasMessageContaining("snappy has no levels");
    }

    @Test
    void appendsInTheFilesOwnSchemaAndCodec() throws IOException {
        Schema wider = Apache.row("text: ['null', 'string']", "id: 'long'", "extra: 'int', 'default': 4");
        Apache.write(out, wider, List.of(Apache.record(wider, "first", 0L, 1)), "bzip2", 1000);
        Path one = Apache.write(folder.resolve("one.avro"), SCHEMA, List.of(Apache.record(SCHEMA, 7L, "x")));

        Runs.copy(one, Runs.at(out, "mode", "append"));

        assertThat(Apache.read(out))
                .map(Object::toString)
                .endsWith("{\"text\": \"x\", \"id\": 7, \"extra\": 4}")
                .hasSize(2);
        assertThatThrownBy(() -> Runs.copy(out, Runs.at(one, "mode", "append")))
                .hasMessageContaining("field extra: the schema has no such field");
    }

    @Test
    void refusesToAppendToACutFile() throws IOException {
        byte[] cut = Arrays.copyOf(Files.readAllBytes(in), 100_000);
        Files.write(out, cut);

        assertThatThrownBy(() -> Runs.copy(in, Runs.at(out, "mode", "append"))).hasMessageContaining("cut short");
        assertThat(out).hasBinaryContent(cut);
    }

    @Test
    void writesDatumsAndMessagesThatApacheReads() throws IOException {
        GenericRecord record = Apache.record(SCHEMA, 7L, "x");
        Path one = Apache.write(folder.resolve("one.avro"), SCHEMA, List.of(record));
        Runs.copy(one, folder.resolve("a.datum"));
        Runs.copy(one, folder.resolve("a.single-object"));

        assertThat(folder.resolve("a.datum")).hasBinaryContent(Apache.datum(SCHEMA, record));
        Object decoded = new BinaryMessageDecoder<>(GenericData.get(), SCHEMA)
                .decode(Files.readAllBytes(folder.resolve("a.single-object")));
        assertThat(decoded).isEqualTo(record);
    }

    @ParameterizedTest
    @ValueSource(strings = {"datum", "single-object"})
    void readsALongRunOfDatumsAndRefusesACutOne(String format) throws IOException {
        Path run = folder.resolve("run." + format);
        Runs.copy(in, run);
        assertThat(Runs.lines(Runs.at(run, "schema", SCHEMA))).isEqualTo(Runs.lines(in));

        Files.write(run, Arrays.copyOf(Files.readAllBytes(run), (int) Files.size(run) - 1));
        assertThatThrownBy(() -> Runs.lines(Runs.at(run, "schema", SCHEMA)))
                .hasMessageContainingAll("at offset", "in record 60000");
    }
}
