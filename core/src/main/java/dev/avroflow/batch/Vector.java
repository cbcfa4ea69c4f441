package dev.avroflow.batch;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column, addressed by row. The schema decides the class:
 *
 * <ul>
 *   <li>boolean, int, long, enum: {@link LongVector}
 *   <li>float, double: {@link DoubleVector}
 *   <li>string, bytes, fixed: {@link BytesVector}
 *   <li>record: {@link RecordVector}; array, map: {@link ListVector}; null: {@link NullVector}
 *   <li>several branches besides null, or null and a record: {@link UnionVector}
 *   <li>null and any other type: the class of that type
 * </ul>
 *
 * <p>A vector does not know how many of its rows are in use; its batch or parent does. Each row is set once, and
 * nothing changes after the batch is handed on, so vectors may be shared. Rows that nothing points to are undefined.
 */
public abstract sealed class Vector
        permits LongVector, DoubleVector, BytesVector, RecordVector, ListVector, UnionVector, NullVector {
    private int capacity;
    private boolean @Nullable [] nulls;

    Vector(int capacity) {
        this.capacity = capacity;
    }

    public final boolean isNull(int row) {
        boolean[] flags = nulls;
        return flags != null && flags[row];
    }

    /** False if no row is null, which lets a loop skip its checks. */
    public final boolean mayHaveNulls() {
        return nulls != null;
    }

    public final void setNull(int row) {
        setNullIf(row, true);
    }

    /** Says whether the row is null, without a branch on that. */
    public final void setNullIf(int row, boolean isNull) {
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        nulls[row] = isNull;
    }

    /** Makes rows 0 to {@code rows - 1} settable. */
    public final void reserve(int rows) {
        if (rows > capacity) {
            growTo((int) Math.min(Integer.MAX_VALUE - 8, Math.max(rows, 2L * capacity)));
        }
    }

    /** A vector of the first {@code count} of the given rows. It shares text, items and branches with this one. */
    public final Vector gather(int[] rows, int count) {
        Vector gathered = gatherValues(rows, count);
        boolean[] flags = nulls;
        if (flags != null) {
            boolean[] gatheredFlags = new boolean[gathered.capacity];
            for (int i = 0; i < count; i++) {
                gatheredFlags[i] = flags[rows[i]];
            }
            gathered.nulls = gatheredFlags;
        }
        return gathered;
    }

    /** As {@link #gather}, with null where the row is -1. The result has the class of the nullable type. */
    public Vector gatherOrNull(int[] rows, int count) {
        int[] present = new int[count];
        for (int i = 0; i < count; i++) {
            present[i] = Math.max(0, rows[i]);
        }
        reserve(1);
        return gather(present, count).withNullsAt(rows, count);
    }

    final void setAllNull() {
        nulls = new boolean[capacity];
        Arrays.fill(nulls, true);
    }

    final Vector withNullsAt(int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            if (rows[i] < 0) {
                setNull(i);
            }
        }
        return this;
    }

    final void growTo(int newCapacity) {
        if (newCapacity > capacity) {
            capacity = newCapacity;
            if (nulls != null) {
                nulls = Arrays.copyOf(nulls, capacity);
            }
            resize(capacity);
        }
    }

    abstract void resize(int capacity);

    abstract Vector gatherValues(int[] rows, int count);

    static long[] gatherLongs(long[] values, int[] rows, int count) {
        long[] gathered = new long[count];
        for (int i = 0; i < count; i++) {
            gathered[i] = values[rows[i]];
        }
        return gathered;
    }

    /** Two ints in one long, so that a row takes one load or store. */
    static long pair(int low, int high) {
        return (low & 0xffffffffL) | ((long) high << 32);
    }
}
