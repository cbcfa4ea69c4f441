package dev.avroflow.distributed.task;

import java.io.Serializable;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * A task that starts within a file does not know how many records come before its own. It counts on from a provisional number that
 * names its piece, and that is translated once the pieces before it are done.
 *
 * @param before for each piece, the records that truly come before it
 */
public record Positions(List<Long> before) implements LongUnaryOperator, Serializable {
    private static final long PROVISIONAL = 1L << 62;
    private static final int RECORD_BITS = 40;

    public static long provisional(int piece) {
        return PROVISIONAL | ((long) piece << RECORD_BITS);
    }

    @Override
    public long applyAsLong(long position) {
        return position < PROVISIONAL
                ? position
                : before.get((int) ((position - PROVISIONAL) >>> RECORD_BITS)) + (position & ((1L << RECORD_BITS) - 1));
    }
}
