package dev.avroflow.jdbc.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Words;
import dev.avroflow.expression.term.Rows;
import dev.avroflow.jdbc.dialect.Loader;
import dev.avroflow.jdbc.dialect.SqlColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Loads through binary COPY, which stays open from one batch to the next. */
final class CopyLoader implements Loader {
    /** The signature, no flags and no extension. */
    static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

    private static final byte[] TRAILER = {-1, -1};
    private static final int WINDOW_BYTES = 4 << 20;
    private static final int KEY_CELL = 12;

    private final Connection connection;
    private final String statement;
    private final int keyCount;
    private final List<BiFunction<Vector, Integer, BinaryColumn>> planners;
    private @Nullable CopyIn copy;

    CopyLoader(Connection connection, String statement, List<SqlColumn> columns, int keys) {
        this.connection = connection;
        this.statement = statement;
        this.keyCount = keys;
        planners = columns.stream()
                .skip(keys)
                .map(column -> BinaryColumn.planner(column.type()))
                .toList();
    }

    @Override
    public Rows encode(Vector[] vectors, int count) {
        List<BinaryColumn> columns = new ArrayList<>();
        int[] positions = new int[count];
        for (int i = 0; i < vectors.length; i++) {
            columns.add(planners.get(i).apply(vectors[i], count));
            columns.get(i).measure(positions, count);
        }
        int lead = 2 + KEY_CELL * keyCount;
        int[] starts = new int[count + 1];
        for (int row = 0; row < count; row++) {
            starts[row + 1] = Math.addExact(starts[row] + lead, positions[row]);
            positions[row] = starts[row] + lead;
        }
        byte[] bytes = new byte[starts[count]];
        for (int row = 0; row < count; row++) {
            BinaryNumeric.putShort(bytes, starts[row], keyCount + vectors.length);
        }
        columns.forEach(column -> column.write(bytes, positions, count));
        return new Rows() {
            @Override
            public int bytes() {
                return bytes.length;
            }

            @Override
            public void send(BitSet chosen, long[][] keys) throws SQLException {
                fillKeys(bytes, starts, keys);
                for (int first = chosen.nextSetBit(0); first >= 0; ) {
                    int end = chosen.nextClearBit(first);
                    open().writeToCopy(bytes, starts[first], starts[end] - starts[first]);
                    first = chosen.nextSetBit(end);
                }
            }
        };
    }

    private static void fillKeys(byte[] bytes, int[] starts, long[][] keys) {
        for (int key = 0; key < keys.length; key++) {
            for (int row = 0; row < starts.length - 1; row++) {
                int at = starts[row] + 2 + KEY_CELL * key;
                Words.putIntBigEndian(bytes, at, 8);
                Words.putLongBigEndian(bytes, at + 4, keys[key][row]);
            }
        }
    }

    private CopyIn open() throws SQLException {
        if (copy == null) {
            copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
            copy.writeToCopy(HEADER, 0, HEADER.length);
        }
        return copy;
    }

    @Override
    public int window() {
        return WINDOW_BYTES;
    }

    @Override
    public void flush() throws SQLException {
        CopyIn ending = copy;
        copy = null;
        if (ending != null && ending.isActive()) {
            ending.writeToCopy(TRAILER, 0, TRAILER.length);
            ending.endCopy();
        }
    }

    @Override
    public void close() {}
}
