package dev.avroflow.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import dev.avroflow.jdbc.dialect.Loader;
import dev.avroflow.jdbc.dialect.SortableText;
import dev.avroflow.jdbc.dialect.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows as SQLite's file format has them: a header with its own size and each value's serial type, then the
 * values.
 */
final class RecordFormat {
    /** A parent's id takes a fixed width, to be filled in later. */
    static final int PARENT_ID_BYTES = 6;

    private static final int PARENT_ID_TYPE = 5;
    private static final int REAL_TYPE = 7;
    private static final int ZERO_TYPE = 8;
    private static final int BLOB_TYPE = 12;
    private static final int TEXT_TYPE = 13;
    private static final int[] INTEGER_TYPES = {0, 1, 2, 3, 4, 5, 5, 6, 6};
    private static final int[] WIDTHS = {0, 1, 2, 3, 4, 6, 8, 8, 0, 0};
    private static final byte[] NAN = "NaN".getBytes(UTF_8);

    /** Rows end to end. Each starts at its {@code starts}, and its values at its {@code bodies}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Records(byte[] bytes, int[] starts, int[] bodies) {}

    private final boolean hasId;
    private final boolean hasParent;
    private final List<SqlType> types;
    private final List<@Nullable ValueAction<Bytes>> asText = new ArrayList<>();

    /** An {@code _id} is the row's own number, which its record holds as null. */
    RecordFormat(boolean hasId, boolean hasParent, List<SqlType> types) {
        this.hasId = hasId;
        this.hasParent = hasParent;
        this.types = types;
        types.forEach(type -> asText.add(SqliteTypes.isSpelledOut(type) ? SortableText.writer(type.heldType()) : null));
    }

    Records encode(Vector[] given, int count) {
        int keys = (hasId ? 1 : 0) + (hasParent ? 1 : 0);
        int[] headers = new int[count];
        int[] values = new int[count];
        Vector[] columns = new Vector[given.length];
        int[][] serialTypes = new int[given.length][];
        for (int i = 0; i < given.length; i++) {
            ValueAction<Bytes> writer = asText.get(i);
            columns[i] = writer == null ? given[i] : Loader.encodeEach(given[i], count, writer);
            serialTypes[i] = serialTypes(
                    columns[i], count, types.get(i).family() == SqlType.Family.BINARY ? BLOB_TYPE : TEXT_TYPE);
            measure(serialTypes[i], headers, values);
        }
        int[] starts = new int[count + 1];
        int[] bodies = new int[count];
        for (int row = 0; row < count; row++) {
            // The header's size counts the one or two bytes that give it.
            int rest = keys + headers[row];
            bodies[row] = starts[row] + rest + varintSize(rest + varintSize(rest + 1));
            starts[row + 1] = Math.addExact(bodies[row] + (hasParent ? PARENT_ID_BYTES : 0), values[row]);
        }
        byte[] bytes = new byte[starts[count]];
        for (int row = 0; row < count; row++) {
            headers[row] = putVarint(bytes, starts[row], bodies[row] - starts[row]) + keys;
            values[row] = bodies[row];
            if (hasParent) {
                bytes[headers[row] - 1] = PARENT_ID_TYPE;
                values[row] += PARENT_ID_BYTES;
            }
        }
        for (int i = 0; i < columns.length; i++) {
            write(columns[i], serialTypes[i], bytes, headers, values);
        }
        return new Records(bytes, starts, bodies);
    }

    private static int[] serialTypes(Vector column, int count, int ofEmpty) {
        int[] types = new int[count];
        for (int row = 0; row < count; row++) {
            if (column.isNull(row)) {
                continue;
            }
            if (column instanceof DoubleVector reals) {
                types[row] = Double.isNaN(reals.get(row)) ? TEXT_TYPE + 2 * NAN.length : REAL_TYPE;
            } else if (column instanceof LongVector integers) {
                long value = integers.get(row);
                types[row] = value >>> 1 == 0
                        ? ZERO_TYPE + (int) value
                        : INTEGER_TYPES[(72 - Long.numberOfLeadingZeros(value ^ (value >> 63))) >>> 3];
            } else {
                types[row] = ofEmpty + Math.multiplyExact(2, ((BytesVector) column).length(row));
            }
        }
        return types;
    }

    private static void measure(int[] types, int[] headers, int[] values) {
        for (int row = 0; row < types.length; row++) {
            headers[row] += varintSize(types[row]);
            values[row] += width(types[row]);
        }
    }

    private static void write(Vector column, int[] types, byte[] into, int[] headers, int[] values) {
        for (int row = 0; row < types.length; row++) {
            int type = types[row];
            int at = values[row];
            int width = width(type);
            headers[row] = putVarint(into, headers[row], type);
            values[row] = at + width;
            if (type == REAL_TYPE) {
                Words.putLongBigEndian(into, at, Double.doubleToRawLongBits(((DoubleVector) column).get(row)));
            } else if (column instanceof LongVector integers) {
                putInteger(into, at, width, integers.get(row));
            } else if (width > 0 && column instanceof BytesVector bytes) {
                System.arraycopy(bytes.array(), bytes.start(row), into, at, width);
            } else {
                System.arraycopy(NAN, 0, into, at, width);
            }
        }
    }

    private static int width(int serialType) {
        return serialType < BLOB_TYPE ? WIDTHS[serialType] : (serialType - BLOB_TYPE) >>> 1;
    }

    /** Writes the low bytes of a number, big-endian. */
    static void putInteger(byte[] into, int at, int width, long value) {
        for (int i = 0; i < width; i++) {
            into[at + i] = (byte) (value >> (8 * (width - 1 - i)));
        }
    }

    /** The size of a number below 2^56 in groups of seven bits. */
    static int varintSize(long value) {
        return value < 0x80 ? 1 : (70 - Long.numberOfLeadingZeros(value)) / 7;
    }

    /** Writes such a number, high group first, and returns where it ends. */
    static int putVarint(byte[] into, int at, long value) {
        int end = at;
        for (int shift = 7 * (varintSize(value) - 1); shift > 0; shift -= 7) {
            into[end++] = (byte) (value >>> shift | 0x80);
        }
        into[end] = (byte) (value & 0x7f);
        return end + 1;
    }
}
