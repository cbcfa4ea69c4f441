package dev.avroflow.jdbc.dialect;

import dev.avroflow.batch.Vector;
import java.sql.SQLException;
import java.util.BitSet;

/** Adds rows to one table. Its first columns are keys, whose values are known only when the rows' turn comes. */
public interface Loader extends AutoCloseable {
    /** Encodes the columns after the keys, each in its type's held form. Any thread may call this. */
    Rows encode(Vector[] columns, int count);

    /** How many bytes of rows are worth sending before each {@link #flush}. */
    default int window() {
        return 0;
    }

    /** Waits until the database has taken all that was sent, and frees the connection for other statements. */
    default void flush() throws SQLException {}

    @Override
    void close() throws SQLException;

    /** Rows that are ready to send, as often as it takes. */
    interface Rows {
        /** About how much memory they take. */
        int bytes();

        /**
         * Sends some of the rows.
         *
         * @param keys for each key column, its value by row
         */
        void send(BitSet chosen, long[][] keys) throws SQLException;
    }
}
