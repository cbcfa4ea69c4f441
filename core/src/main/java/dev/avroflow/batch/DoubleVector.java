package dev.avroflow.batch;

import java.util.Arrays;

/** Doubles, and floats widened without loss. */
public final class DoubleVector extends Vector {
    private double[] values;

    public DoubleVector(int capacity) {
        this(new double[capacity]);
    }

    /** Takes over the array. */
    public DoubleVector(double[] values) {
        super(values.length);
        this.values = values;
    }

    public double get(int row) {
        return values[row];
    }

    public void set(int row, double value) {
        values[row] = value;
    }

    /** The backing array. */
    public double[] values() {
        return values;
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    Vector gatherValues(int[] rows, int count) {
        double[] gathered = new double[count];
        for (int i = 0; i < count; i++) {
            gathered[i] = values[rows[i]];
        }
        return new DoubleVector(gathered);
    }
}
