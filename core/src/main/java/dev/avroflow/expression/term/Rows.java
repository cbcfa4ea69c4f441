package dev.avroflow.expression.term;

import static java.util.Objects.requireNonNull;

import dev.avroflow.batch.Vector;
import dev.avroflow.error.ValueException;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a term is evaluated for, with the values of its variables. They are a batch's rows, or derive from
 * them: fewer behind a guard, and more for the elements of a collection. One thread uses them.
 */
public final class Rows {
    /** The variable that stands for the input's row. */
    static final Object INPUT = new Object();

    private final int size;
    private final @Nullable Rows parent;
    private final int[] parentRows;
    private final ObjIntConsumer<ValueException> onFailure;
    private final BitSet failed;
    private final IdentityHashMap<Object, View> variables = new IdentityHashMap<>(4);

    /** Rows that report each failure once, with the number of the row. */
    public Rows(Vector input, int size, ObjIntConsumer<ValueException> onFailure) {
        this(size, null, new int[0], onFailure, new BitSet());
        variables.put(INPUT, View.of(input));
    }

    private Rows(
            int size,
            @Nullable Rows parent,
            int[] parentRows,
            ObjIntConsumer<ValueException> onFailure,
            BitSet failed) {
        this.size = size;
        this.parent = parent;
        this.parentRows = parentRows;
        this.onFailure = onFailure;
        this.failed = failed;
    }

    public int size() {
        return size;
    }

    /** New rows, of which row {@code i} has the variables of this one's row {@code from[i]}. */
    public Rows derive(int[] from, int count) {
        return new Rows(count, this, from, onFailure, failed);
    }

    /** Some of these rows, given in ascending order. */
    public Rows only(int[] rows, int count) {
        return count == size ? this : derive(rows, count);
    }

    /** Refuses the input row that this row derives from. */
    public void fail(int row, ValueException why) {
        int input = inputRow(row);
        if (!failed.get(input)) {
            failed.set(input);
            onFailure.accept(why, input);
        }
    }

    public boolean anyFailed() {
        return !failed.isEmpty();
    }

    public boolean hasFailed(int row) {
        return failed.get(inputRow(row));
    }

    /** The row of the input that this row derives from. */
    public int inputRow(int row) {
        return parent == null ? row : parent.inputRow(parentRows[row]);
    }

    void bind(Object variable, View values) {
        variables.put(variable, values);
    }

    View valuesOf(Object variable) {
        View values = variables.get(variable);
        if (values == null) {
            values = requireNonNull(parent).valuesOf(variable).select(parentRows, size);
            variables.put(variable, values);
        }
        return values;
    }
}
