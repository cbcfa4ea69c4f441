package dev.avroflow.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.avro.Containers;
import dev.avroflow.avro.container.Codec;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.engine.preview.Trial;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.JsonDecoder;

/** Avro's encodings and schemas, judged by Apache Avro. */
public final class AvroSubjects {
    private static final int RECORDS = 2;
    private static final List<Seed> SEEDS = Stream.concat(
                    Rows.smallSchemas(120).stream(),
                    // Items of no bytes can be claimed in any number.
                    Stream.of(
                                    "'null'",
                                    "{'type': 'record', 'name': 'Empty', 'fields': []}",
                                    "{'type': 'fixed', 'name': 'None', 'size': 0}")
                            .map(item -> Apache.row("items: {'type': 'array', 'items': " + item + "}")))
            .map(Seed::new)
            .toList();
    private static final Vocabulary SCHEMAS = new Vocabulary(Stream.concat(
                    SEEDS.stream().map(seed -> seed.text),
                    Stream.of(
                            "{'name':'f0','aliases':['f1'],'default':null,'type':['null','R0']} {'default':[1]} 'error' 'connect.name' 'io.debezium.data.VariableScaleDecimal' 'avroflow.name' 'datetime'"
                                    .replace('\'', '"')))
            .toList());

    private AvroSubjects() {}

    private static final class Seed {
        final Schema schema;
        final String text;
        final Options options;
        final Bytes datums = new Bytes();
        final String json;
        private final Map<Codec, byte[]> containers = new HashMap<>();

        Seed(Schema schema) {
            this.schema = schema;
            text = schema.toString();
            options = Rows.withSchema(schema);
            List<Object> values = RandomData.of(schema, RECORDS, text.length());
            try {
                for (Object value : values) {
                    datums.put(Apache.datum(schema, value));
                }
                json = String.join("\n", Apache.comparable(schema, values));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The sound container. */
        byte[] stored(Codec codec) throws IOException {
            if (!containers.containsKey(codec)) {
                containers.put(codec, container(text, codec, RECORDS, datums.toArray()));
            }
            return containers.get(codec);
        }

        GenericDatumReader<Object> reader() {
            return new GenericDatumReader<>(schema, schema, Rows.DATA);
        }
    }

    /** Changed as stored, within a block that is framed and compressed soundly, or in the header's schema. */
    public record ContainerFiles(Path folder) implements Subject {
        @Override
        public int trials() {
            return 3_600;
        }

        @Override
        public Trial next(Mutator mutator) throws IOException {
            Seed seed = mutator.pick(SEEDS);
            byte[] block = seed.datums.toArray();
            byte[] input = switch (mutator.below(4)) {
                case 0 -> mutator.bytes(seed.stored(mutator.pick(List.of(Codec.values()))));
                case 1 -> container(mutator.text(seed.text, SCHEMAS), Codec.NULL, RECORDS, block);
                default ->
                    container(
                            seed.text,
                            Codec.NULL,
                            mutator.oneIn(10) ? mutator.number(RECORDS) : RECORDS,
                            mutator.bytes(block));
            };
            return new Trial(
                    input, file -> Rows.read("avro", file, Options.NONE).confirm(() -> readContainer(file, null)));
        }
    }

    /** A schema file, through which a sound container is read. */
    public record ReaderSchemas(Path folder) implements Subject {
        @Override
        public int trials() {
            return 600;
        }

        @Override
        public Trial next(Mutator mutator) throws IOException {
            Seed seed = mutator.pick(SEEDS);
            byte[] file = seed.stored(Codec.NULL);
            return new Trial(mutator.file(seed.text, SCHEMAS), input -> {
                // From a file, since text in place that is not JSON would be taken for a location.
                Path given = Files.write(folder.resolve("given.avsc"), input);
                Rows rows = Rows.readAlone("avro", file, Options.NONE.with(Option.SCHEMA, given.toString()));
                // Apache Avro resolves without logical types, so it is no judge where one has changed.
                boolean judged = logicalTypes(rows.schema().toString()).equals(logicalTypes(seed.text));
                return rows.confirm(() -> {
                    if (!judged) {
                        throw new IOException("A logical type has changed");
                    }
                    return readContainer(file, Schemas.asTopLevel(rows.schema()));
                });
            });
        }

        private static List<String> logicalTypes(String schema) {
            return Pattern.compile("\"(logicalType|scale)\":[^,}]*")
                    .matcher(schema)
                    .results()
                    .map(found -> found.group())
                    .toList();
        }
    }

    /** Datums back to back. */
    public record Datums(Path folder) implements Subject {
        @Override
        public int trials() {
            return 4_400;
        }

        @Override
        public Trial next(Mutator mutator) {
            Seed seed = mutator.pick(SEEDS);
            return new Trial(
                    mutator.bytes(seed.datums.toArray()),
                    input -> Rows.read("datum", input, seed.options).confirm(() -> {
                        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(input, null);
                        List<Object> values = new ArrayList<>();
                        while (!decoder.isEnd()) {
                            values.add(seed.reader().read(null, decoder));
                        }
                        return values;
                    }));
        }
    }

    /** Avro's JSON encoding. */
    public record AvroJson(Path folder) implements Subject {
        private static final Pattern MINUS_ZERO = Pattern.compile("-0[^.]");
        private static final Vocabulary VALUES =
                new Vocabulary(SEEDS.stream().map(seed -> seed.json).toList());

        @Override
        public int trials() {
            return 1_600;
        }

        @Override
        public Trial next(Mutator mutator) {
            Seed seed = mutator.pick(SEEDS);
            return new Trial(
                    mutator.file(seed.json, VALUES),
                    input -> Rows.read("avro-json", input, seed.options).confirm(() -> {
                        if (MINUS_ZERO.matcher(new String(input, UTF_8)).find()) {
                            throw new IOException("Apache Avro drops the sign of -0");
                        }
                        JsonDecoder decoder =
                                DecoderFactory.get().jsonDecoder(seed.schema, new ByteArrayInputStream(input));
                        List<Object> values = new ArrayList<>();
                        for (int left = Agreement.parse(input).size(); left > 0; left--) {
                            values.add(seed.reader().read(null, decoder));
                        }
                        return values;
                    }));
        }
    }

    private static byte[] container(String schema, Codec codec, long records, byte[] block) throws IOException {
        Bytes stored = new Bytes();
        codec.deflate(Bytes.copyOf(block), codec.defaultLevel(), stored);
        return new Containers(schema.getBytes(UTF_8), codec.toString())
                .block(records, stored.toArray())
                .toArray();
    }

    private static List<Object> readContainer(byte[] file, Schema readerSchema) throws IOException {
        List<Object> values = new ArrayList<>();
        try (DataFileStream<Object> stream = new DataFileStream<>(
                new ByteArrayInputStream(file), new GenericDatumReader<>(null, readerSchema, Rows.DATA))) {
            stream.forEach(values::add);
        }
        return values;
    }
}
