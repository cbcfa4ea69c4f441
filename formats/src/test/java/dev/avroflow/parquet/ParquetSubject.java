package dev.avroflow.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.config.Options;
import dev.avroflow.engine.preview.Trial;
import dev.avroflow.fuzz.Mutator;
import dev.avroflow.fuzz.Rows;
import dev.avroflow.fuzz.Subject;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Parquet files changed as stored, or in the footer, a page's header or a page, with the offsets mended. Those of
 * parquet-java are judged by it; ours add every type.
 */
public final class ParquetSubject implements Subject {
    private static final MessageType TYPE = MessageTypeParser.parseMessageType("""
            message m { required int64 id; optional binary name (STRING); optional double ratio; required boolean paid;
              optional group counts (LIST) { repeated group list { optional int32 element; } } }""");
    private static final CodecFactory CODECS = new CodecFactory(ParquetJava.SETTINGS, 0);

    private final Path folder;
    private final List<byte[]> theirs = new ArrayList<>();
    private final List<byte[]> ours = new ArrayList<>();
    private final Schema judged;

    public ParquetSubject(Path folder) throws IOException {
        this.folder = folder;
        for (WriterVersion version : WriterVersion.values()) {
            for (String codec : List.of("uncompressed", "uncompressed", "snappy", "gzip", "zstd")) {
                theirs.add(write(
                        version,
                        CompressionCodecName.fromConf(codec.toUpperCase(Locale.ROOT)),
                        theirs.size() % 2 == 0));
            }
        }
        judged = Rows.read("parquet", theirs.get(0), Options.NONE).schema();
        for (Schema schema : Rows.smallSchemas(30)) {
            Path avro = Apache.write(folder.resolve("seed.avro"), schema, RandomData.of(schema, 3, ours.size()));
            Path file = folder.resolve("seed.parquet");
            if (Rows.attempt(() -> Runs.copy(avro, Runs.at(file, "codec", "null", "mode", "replace")))
                    .isPresent()) {
                ours.add(Files.readAllBytes(file));
            }
        }
    }

    /** Sound files of nine rows: five with pages of version 1, then five of version 2. The first two of each are not compressed. */
    List<byte[]> seeds() {
        return theirs;
    }

    @Override
    public int trials() {
        return 800;
    }

    @Override
    public Trial next(Mutator mutator) throws IOException {
        byte[] seed = mutator.pick(mutator.oneIn(2) ? ours : theirs);
        return new Trial(mutator.oneIn(4) ? mutator.bytes(seed) : rebuild(seed, mutator), input -> {
            Rows rows = Rows.read("parquet", input, Options.NONE);
            rows.json();
            Optional<List<String>> expected = rows.schema().equals(judged) && rows.count() < 100
                    ? Rows.attempt(() -> leavesIn(input))
                    : Optional.empty();
            if (expected.isEmpty()) {
                return Outcome.READ;
            }
            assertThat(rows.values().stream()
                            .map(row -> leaves(row).toList().toString())
                            .toList())
                    .isEqualTo(expected.get());
            return Outcome.CONFIRMED;
        });
    }

    private byte[] write(WriterVersion version, CompressionCodecName codec, boolean dictionary) throws IOException {
        Path file = folder.resolve(theirs.size() + ".parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(ParquetJava.SETTINGS)
                .withType(TYPE)
                .withWriterVersion(version)
                .withCompressionCodec(codec)
                .withDictionaryEncoding(dictionary)
                .withPageWriteChecksumEnabled(false)
                .withStatisticsEnabled(false)
                .withSizeStatisticsEnabled(false)
                .build()) {
            for (int i = 0; i < 9; i++) {
                Group row = new SimpleGroup(TYPE).append("id", 1000L * i).append("paid", i % 3 == 0);
                if (i % 4 > 0) {
                    Group counts = row.append("name", "Zoë " + i % 2)
                            .append("ratio", 0.5)
                            .addGroup("counts");
                    IntStream.range(1, i % 4)
                            .forEach(count -> counts.addGroup(0).add(0, count));
                }
                writer.write(row);
            }
        }
        return Files.readAllBytes(file);
    }

    private static byte[] rebuild(byte[] seed, Mutator mutator) throws IOException {
        TakenApart file = new TakenApart(seed);
        if (mutator.oneIn(3)) {
            return file.join(footer -> {
                // The Avro schema that a file may hold would hide changes to its own.
                footer.key_value_metadata = mutator.oneIn(2) ? null : footer.key_value_metadata;
                change(footer, mutator);
            });
        }
        TakenApart.Page page = mutator.pick(mutator.pick(file.columns));
        if (mutator.oneIn(3)) {
            change(page.header, mutator);
        } else {
            page.setContent(mutator.bytes(page.content));
        }
        return file.join(footer -> {});
    }

    /** Changes a number, a choice or a list somewhere within a Thrift structure. */
    private static void change(Object structure, Mutator mutator) {
        List<Callable<?>> changes = new ArrayList<>();
        try {
            collect(structure, mutator, changes);
            mutator.pick(changes).call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static void collect(Object structure, Mutator mutator, List<Callable<?>> changes)
            throws IllegalAccessException {
        for (Field field : structure.getClass().getFields()) {
            Object value = Modifier.isStatic(field.getModifiers()) ? null : field.get(structure);
            if (value instanceof List<?> items && !items.isEmpty()) {
                changes.add(() -> items.remove(mutator.below(items.size())));
                for (Object item : items) {
                    collect(item, mutator, changes);
                }
            } else if (value instanceof Number || value instanceof Enum<?>) {
                // The setter also marks an optional field as present.
                String setter = "set" + field.getName().substring(0, 1).toUpperCase(Locale.ROOT)
                        + field.getName().substring(1);
                changes.add(() -> structure
                        .getClass()
                        .getMethod(setter, field.getType())
                        .invoke(structure, other(value, mutator)));
            } else if (value != null) {
                collect(value, mutator, changes);
            }
        }
    }

    private static Object other(Object value, Mutator mutator) {
        if (value instanceof Enum<?> choice) {
            return mutator.pick(List.of(choice.getDeclaringClass().getEnumConstants()));
        }
        long number = mutator.number(((Number) value).longValue());
        if (value instanceof Long) {
            return number;
        }
        return value instanceof Short ? (Object) (short) number : (Object) (int) number;
    }

    /** The values that parquet-java finds in each row. */
    private List<String> leavesIn(byte[] input) throws IOException {
        LocalInputFile file = new LocalInputFile(Files.write(folder.resolve("input.parquet"), input));
        List<String> rows = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(
                file,
                ParquetReadOptions.builder(new PlainParquetConfiguration())
                        .withCodecFactory(CODECS)
                        .build())) {
            MessageType type = reader.getFileMetaData().getSchema();
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                RecordReader<Group> records =
                        new ColumnIOFactory().getColumnIO(type).getRecordReader(pages, new GroupRecordConverter(type));
                for (long row = 0; row < pages.getRowCount(); row++) {
                    rows.add(leaves(records.read()).toList().toString());
                }
            }
        }
        return rows;
    }

    private static Stream<String> leaves(Object value) {
        if (value instanceof Group group) {
            return IntStream.range(0, group.getType().getFieldCount())
                    .boxed()
                    .flatMap(field -> IntStream.range(0, group.getFieldRepetitionCount(field))
                            .boxed()
                            .flatMap(at -> leaves(
                                    group.getType().getType(field).isPrimitive()
                                            ? group.getValueToString(field, at)
                                            : group.getGroup(field, at))));
        }
        if (value instanceof IndexedRecord row) {
            return row.getSchema().getFields().stream().flatMap(field -> leaves(row.get(field.pos())));
        }
        return value instanceof List<?> items
                ? items.stream().flatMap(ParquetSubject::leaves)
                : Stream.ofNullable(value).map(Object::toString);
    }
}
