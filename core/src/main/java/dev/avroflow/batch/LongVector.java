package dev.avroflow.batch;

import java.util.Arrays;

/** Booleans (0 or 1), ints, longs, enum positions, dates and times. */
public final class LongVector extends Vector {
    private long[] values;

    public LongVector(int capacity) {
        this(new long[capacity]);
    }

    /** Takes over the array. */
    public LongVector(long[] values) {
        super(values.length);
        this.values = values;
    }

    public long get(int row) {
        return values[row];
    }

    public void set(int row, long value) {
        values[row] = value;
    }

    /** The backing array. */
    public long[] values() {
        return values;
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    Vector gatherValues(int[] rows, int count) {
        return new LongVector(gatherLongs(values, rows, count));
    }
}
