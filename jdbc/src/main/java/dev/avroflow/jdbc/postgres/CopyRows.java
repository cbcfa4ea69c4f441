package dev.avroflow.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.ListVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import dev.avroflow.error.ValueException;
import dev.avroflow.jdbc.dialect.RowStream;
import dev.avroflow.jdbc.dialect.SqlType;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.Interval;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;
import dev.avroflow.value.Times;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A query's rows from binary COPY, whose cells are as a row stream has them. */
final class CopyRows implements RowStream {
    private final CopyOut copy;
    private int header = CopyLoader.HEADER.length;

    CopyRows(Connection connection, String query) throws SQLException {
        copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)");
    }

    // Each message is one row, which starts with its count of cells; a count of -1 ends them.
    @Override
    public boolean next(Bytes out) throws SQLException {
        for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
            int start = header + 2;
            header = 0;
            if (message[start - 2] != -1) {
                out.put(message, start, message.length - start);
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {}

    static ScalarParser decoder(SqlType type) {
        ValueType held = type.heldType();
        int toUnits = held.scale() == 3 ? 1000 : 1;
        return switch (type.family()) {
            case BOOLEAN, INTEGER ->
                (cell, start, length, into, row) ->
                        ((LongVector) into).set(row, Words.getLongBigEndian(cell, start) >> (64 - 8 * length));
            case REAL ->
                (cell, start, length, into, row) ->
                        ((DoubleVector) into).set(row, Float.intBitsToFloat(Words.getIntBigEndian(cell, start)));
            case DOUBLE ->
                (cell, start, length, into, row) ->
                        ((DoubleVector) into).set(row, Double.longBitsToDouble(Words.getLongBigEndian(cell, start)));
            case DECIMAL ->
                (cell, start, length, into, row) -> BinaryNumeric.read(cell, start, held, (BytesVector) into, row);
            // Nothing is parsed: the bytes stay where they are.
            case TEXT, JSON, BINARY, OTHER, UUID -> ScalarParsers.of(PostgresTypes.TEXT.heldType());
            case DATE ->
                (cell, start, length, into, row) -> ((LongVector) into)
                        .set(
                                row,
                                finite(Words.getIntBigEndian(cell, start), Integer.MAX_VALUE)
                                        + PostgresTypes.EPOCH_DAY);
            case TIME ->
                (cell, start, length, into, row) -> ((LongVector) into)
                        .set(row, Times.checkTimeOfDay(held, Words.getLongBigEndian(cell, start) / toUnits));
            case INSTANT, LOCAL_TIMESTAMP -> {
                long epoch = PostgresTypes.EPOCH_SECOND * held.unitsPerSecond();
                yield (cell, start, length, into, row) -> {
                    long units = finite(Words.getLongBigEndian(cell, start), Long.MAX_VALUE) / toUnits;
                    if (units > Long.MAX_VALUE - epoch) {
                        throw new ValueException(
                                null,
                                "the year is beyond the range of " + held.name(),
                                "Cast it to text in a --query.");
                    }
                    ((LongVector) into).set(row, units + epoch);
                };
            }
            case INTERVAL ->
                (cell, start, length, into, row) ->
                        ((BytesVector) into).setCopy(row, interval(cell, start).toBytes());
            case ARRAY -> array(decoder(requireNonNull(type.element())));
        };
    }

    private static long finite(long value, long infinity) {
        if (value == infinity || value == ~infinity) {
            throw new ValueException(
                    value > 0 ? "infinity" : "-infinity",
                    "is not a date that Avro can hold",
                    "Filter it out, or replace it in a --query.");
        }
        return value;
    }

    private static Interval interval(byte[] cell, int start) {
        long micros = Words.getLongBigEndian(cell, start);
        if (micros % 1000 != 0) {
            throw new ValueException(
                    micros + " microseconds",
                    "is finer than a duration holds",
                    "Truncate it, or cast it to text in a --query.");
        }
        return new Interval(
                Words.getIntBigEndian(cell, start + 12), Words.getIntBigEndian(cell, start + 8), micros / 1000);
    }

    // An array has its count of dimensions, flags and type, a length and first index for each dimension, and cells.
    private static ScalarParser array(ScalarParser item) {
        return (cell, start, length, into, row) -> {
            int dimensions = Words.getIntBigEndian(cell, start);
            if (dimensions > 1) {
                throw new ValueException(
                        null,
                        "the array has " + dimensions + " dimensions",
                        "Cast it to text, or use to_json, in a --query.");
            }
            ListVector list = (ListVector) into;
            int count = dimensions == 0 ? 0 : Words.getIntBigEndian(cell, start + 12);
            int first = list.extend(row, count);
            for (int i = 0, at = start + 20; i < count; i++, at = RowStream.after(cell, at)) {
                int size = Words.getIntBigEndian(cell, at);
                if (size < 0) {
                    list.items().setNull(first + i);
                } else {
                    item.parse(cell, at + 4, size, list.items(), first + i);
                }
            }
        };
    }
}
