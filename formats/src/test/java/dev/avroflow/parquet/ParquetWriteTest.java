package dev.avroflow.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.engine.Run;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.error.UsageException;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetWriteTest {
    private static final String DECIMAL = "{'type': 'bytes', 'logicalType': 'decimal', 'scale': 2, 'precision': %d}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "null", "gzip", "zstd"})
    void parquetAvroReadsTheSameValues(String codec) throws IOException {
        Schema schema = Apache.row(
                "a: 'boolean'",
                "b: ['null', 'int']",
                "c: 'long'",
                "d: 'float'",
                "e: ['null', 'double']",
                "f: 'string'",
                "g: 'bytes'",
                "h: {'type': 'array', 'items': ['null', {'type': 'array', 'items': ['null', 'string']}]}",
                "i: ['null', {'type': 'map', 'values': ['null', 'long']}]",
                "j: ['null', {'type': 'record', 'name': 'j', 'fields': [{'name': 'k', 'type': ['null', 'int']}]}]");
        List<Object> values = RandomData.of(schema, 3000, 1);

        List<GenericRecord> read = ParquetJava.read(write(schema, values, "codec", codec, "row-group-size", "100K"));

        assertThat(Apache.comparable(read.get(0).getSchema(), read)).isEqualTo(Apache.comparable(schema, values));
    }

    @Test
    void laysTypesOutAsOtherReadersExpect() throws IOException {
        Schema schema = Apache.row(
                "list: {'type': 'array', 'items': ['null', 'int']}",
                "either: ['null', 'int', 'string']",
                "small: " + DECIMAL.formatted(9),
                "medium: " + DECIMAL.formatted(18),
                "large: " + DECIMAL.formatted(38),
                "at: {'type': 'long', 'logicalType': 'timestamp-micros'}",
                "local: {'type': 'long', 'logicalType': 'local-timestamp-nanos'}",
                "next: ['null', 'Row']");

        assertThat(ParquetJava.footer(write(schema, List.of()))
                        .getFileMetaData()
                        .getSchema())
                .isEqualTo(MessageTypeParser.parseMessageType("""
                message Row {
                  required group list (LIST) { repeated group list { optional int32 element; } }
                  optional group either { optional int32 int; optional binary string (STRING); }
                  required int32 small (DECIMAL(9,2));
                  required int64 medium (DECIMAL(18,2));
                  required fixed_len_byte_array(16) large (DECIMAL(38,2));
                  required int64 at (TIMESTAMP(MICROS,true));
                  required int64 local (TIMESTAMP(NANOS,false));
                  optional binary next (JSON);
                }"""));
    }

    @Test
    void statisticsBoundTheValues() throws IOException {
        Schema schema = Apache.row(
                "n: ['null', 'int']",
                "f: 'float'",
                "zero: 'double'",
                "nan: 'double'",
                "text: 'string'",
                "wide: " + DECIMAL.formatted(30));
        Path file = write(
                schema,
                List.of(
                        Apache.record(schema, -5, -1.5f, 0.0, 1.0, "é", digits(-1250)),
                        Apache.record(schema, null, -2.5f, 0.0, Double.NaN, "", digits(1)),
                        Apache.record(schema, 3, 4f, 0.0, 2.0, "z", digits(-1))));

        assertThat(ParquetJava.footer(file).getBlocks().get(0).getColumns())
                .map(ColumnChunkMetaData::getStatistics)
                .map(found -> (found.hasNonNullValue() ? found.minAsString() + ".." + found.maxAsString() : "") + " "
                        + found.getNumNulls())
                .containsExactly("-5..3 1", "-2.5..4.0 0", "-0.0..0.0 0", " 0", "..é 0", "-12.50..0.01 0");
    }

    @Test
    void keepsADictionaryOnlyWhereItPays() throws IOException {
        Schema schema = Apache.row("few: 'string'", "unique: 'long'");
        Path file = write(
                schema,
                IntStream.range(0, 20_000)
                        .mapToObj(i -> Apache.record(schema, "v" + i % 5, (long) i))
                        .toList());

        assertThat(ParquetJava.footer(file).getBlocks().get(0).getColumns())
                .map(ColumnChunkMetaData::hasDictionaryPage)
                .containsExactly(true, false);
    }

    @Test
    void refusesOnlyTheRecordWithMoreDigitsThanItsType() throws IOException {
        Schema schema = Apache.row("price: " + DECIMAL.formatted(4));
        Path avro = Apache.write(
                folder.resolve("in.avro"),
                schema,
                Stream.of(1250, 123_456, -1)
                        .map(n -> Apache.record(schema, digits(n)))
                        .toList());
        Path parquet = folder.resolve("out.parquet");

        assertThatThrownBy(() -> Runs.copy(avro, parquet))
                .hasMessageContaining("record 2, field price: '1234.56' has more than 2 digits");
        Runs.copy(avro, parquet, folder.resolve("rejects.jsonl"));
        assertThat(Runs.lines(parquet)).containsExactly("{'price':12.50}", "{'price':-0.01}");
    }

    @Test
    void writesTheSameBytesOnAnyNumberOfThreads() throws IOException {
        Schema schema = Apache.row("id: 'long'", "text: 'string'");
        Path avro = Apache.write(
                folder.resolve("in.avro"),
                schema,
                IntStream.range(0, 200_000)
                        .mapToObj(i -> Apache.record(schema, i * 7919L, "text " + i % 70_000))
                        .toList());
        for (int threads : List.of(1, 5)) {
            new Run(
                            Runs.from(avro)
                                    .withTarget(Runs.at(folder.resolve(threads + ".parquet"), "row-group-size", "3M")),
                            RunSettings.defaults().withThreads(threads))
                    .execute();
        }

        assertThat(folder.resolve("1.parquet")).hasSameBinaryContentAs(folder.resolve("5.parquet"));
        assertThat(ParquetJava.footer(folder.resolve("1.parquet")).getBlocks())
                .map(BlockMetaData::getRowCount)
                .hasSizeGreaterThan(1);
    }

    @Test
    void partitionsShareTheMemoryAndPartsKeepTheirSize() throws IOException {
        Schema schema = Apache.row("key: 'int'", "id: 'long'");
        Random random = new Random(1);
        Path avro = Apache.write(
                folder.resolve("in.avro"),
                schema,
                IntStream.range(0, 40_000)
                        .mapToObj(i -> Apache.record(schema, i % 20, random.nextLong()))
                        .toList());

        Runs.copy(
                avro, Runs.at(folder + "/keys/", "format", "parquet", "partition-by", "key", "row-group-size", "100K"));
        Runs.copy(avro, Runs.at(folder + "/sized/", "format", "parquet", "part-size", "100K"));

        assertThat(Runs.lines(folder + "/keys/").stream().sorted().toList())
                .isEqualTo(Runs.lines(avro).stream().sorted().toList());
        assertThat(Runs.lines(folder + "/sized/")).isEqualTo(Runs.lines(avro));
        assertThat(folder.resolve("sized").toFile().listFiles())
                .hasSizeGreaterThan(4)
                .allMatch(part -> part.length() < 110 << 10);
    }

    @Test
    void namesTheCodecsThatItHas() {
        assertThatThrownBy(() -> write(Apache.row(), List.of(), "codec", "xz"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("Choose snappy, zstandard, gzip or null");
    }

    private static ByteBuffer digits(long unscaled) {
        return ByteBuffer.wrap(BigInteger.valueOf(unscaled).toByteArray());
    }

    private Path write(Schema schema, List<?> values, Object... options) throws IOException {
        Path parquet = folder.resolve("out.parquet");
        Runs.copy(Apache.write(folder.resolve("in.avro"), schema, values), Runs.at(parquet, options));
        return parquet;
    }
}
