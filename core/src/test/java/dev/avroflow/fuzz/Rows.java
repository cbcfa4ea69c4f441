package dev.avroflow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.avro.binary.DatumEncoders;
import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Source;
import dev.avroflow.connector.Split;
import dev.avroflow.connector.Splits;
import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import dev.avroflow.files.Formats;
import dev.avroflow.json.write.JsonWriters;
import dev.avroflow.schema.Projection;
import dev.avroflow.schema.Schemas;
import dev.avroflow.storage.MemoryFile;
import dev.avroflow.testing.RandomSchemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * What a format makes of an input, read on the calling thread.
 *
 * @param batches the first of them
 * @param count the number of rows in all of them
 */
public record Rows(Schema schema, List<Batch> batches, long count) {
    static final GenericData DATA = new GenericData().setFastReaderEnabled(false);
    private static final int MOST_KEPT = 10_000;
    private static final int LONGEST_COMPARED = 1 << 17;

    /** Holds the schemas that trials share. */
    private static final RunContext SHARED = new RunContext(RunSettings.defaults());

    /** Reads with options whose schema, if any, is one of a few. */
    public static Rows read(String format, byte[] input, Options options) throws IOException {
        return read(format, input, options, SHARED);
    }

    public static Rows readAlone(String format, byte[] input, Options options) throws IOException {
        try (RunContext context = new RunContext(RunSettings.defaults())) {
            return read(format, input, options, context);
        }
    }

    private static Rows read(String format, byte[] input, Options options, Context context) throws IOException {
        List<Batch> kept = new ArrayList<>();
        AtomicLong count = new AtomicLong();
        try (Source source = Formats.named(Setting.of(format, "format"))
                        .read(List.of(new MemoryFile("input", input)), options, context);
                Splits splits = source.read(Projection.ALL)) {
            for (Split split = splits.next(); split != null; split = splits.next()) {
                split.read(
                        batch -> {
                            if (count.getAndAdd(batch.size()) < MOST_KEPT) {
                                kept.add(batch);
                            }
                        },
                        Refusals.FAIL);
            }
            return new Rows(source.schema(), kept, count.get());
        }
    }

    public static Options withSchema(Schema schema) {
        return Options.NONE.with(Option.SCHEMA, schema.toString());
    }

    /** Random schemas that are short enough for a change to matter. */
    public static List<Schema> smallSchemas(int count) {
        return IntStream.iterate(0, seed -> seed + 1)
                .mapToObj(RandomSchemas::record)
                .filter(schema -> schema.toString().length() < 600)
                .limit(count)
                .toList();
    }

    /** The rows as Apache Avro's generic values of the top-level type. */
    public List<Object> values() throws IOException {
        Schema type = Schemas.asTopLevel(schema);
        GenericDatumReader<Object> reader = new GenericDatumReader<>(type, type, DATA);
        List<Object> values = new ArrayList<>();
        for (Bytes datum : written(DatumEncoders.of(schema))) {
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(datum.toArray(), null);
            values.add(reader.read(null, decoder));
            assertThat(decoder.isEnd()).as("Apache Avro reads all of the datum").isTrue();
        }
        return values;
    }

    /** Each row as JSON. */
    public List<String> json() {
        return written(JsonWriters.plain(schema)).stream().map(Bytes::toString).toList();
    }

    /** Compares the rows with another reader's, unless that refuses the input. Either way they are written as text. */
    public Subject.Outcome confirm(Callable<List<Object>> other) throws IOException {
        // Millions of items of no bytes would fill the heap as objects.
        boolean isSmall = count <= MOST_KEPT && jsonLength() <= LONGEST_COMPARED;
        Optional<List<Object>> expected = isSmall ? attempt(other) : Optional.empty();
        if (expected.isPresent()) {
            assertThat(values()).isEqualTo(expected.get());
        }
        return expected.isPresent() ? Subject.Outcome.CONFIRMED : Subject.Outcome.READ;
    }

    /** What another library gives, if anything. Those believe any length, and so may run out of memory. */
    public static <T> Optional<T> attempt(Callable<T> other) {
        try {
            return Optional.of(other.call());
        } catch (Exception | OutOfMemoryError | StackOverflowError refused) {
            return Optional.empty();
        }
    }

    /** Values that text cannot show, such as a time beyond a day, can still be compared. */
    private long jsonLength() {
        try {
            return written(JsonWriters.plain(schema)).stream()
                    .mapToLong(Bytes::length)
                    .sum();
        } catch (DataException unwritable) {
            return 0;
        }
    }

    private List<Bytes> written(ValueAction<Bytes> writer) {
        List<Bytes> rows = new ArrayList<>();
        for (Batch batch : batches) {
            for (int row = 0; row < batch.size() && rows.size() < MOST_KEPT; row++) {
                Bytes out = new Bytes();
                try {
                    writer.run(out, batch.columns(), row);
                } catch (ValueException why) {
                    throw Refusals.failure(batch, row, why);
                }
                rows.add(out);
            }
        }
        return rows;
    }
}
