package dev.avroflow.step.keyed.aggregate.function;

import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.step.keyed.rows.VarintReader;
import java.math.BigDecimal;
import java.util.Arrays;

/** Sums of floats and doubles. Each is held as a running sum and the sum of what rounding took from that. */
final class FloatingSums extends Sums {
    /** For each group, the running sum, the rounding errors, and the values that are not finite. */
    private static final int PARTS = 3;

    /** Between these sizes a square and its rounding error are both doubles. */
    private static final double SMALLEST_SQUARED = 1e-140;

    private static final double LARGEST_SQUARED = 1e150;

    private double[] parts = {};

    @Override
    void grow(int groups) {
        parts = Arrays.copyOf(parts, PARTS * groups);
    }

    @Override
    void addValues(Vector values, int[] groups) {
        double[] doubles = ((DoubleVector) values).values();
        for (int row = 0; row < groups.length; row++) {
            if (groups[row] >= 0) {
                add(groups[row], doubles[row]);
            }
        }
    }

    @Override
    void addSquares(Vector values, int[] groups) {
        double[] doubles = ((DoubleVector) values).values();
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            double size = group < 0 ? 0 : Math.abs(doubles[row]);
            if (size > SMALLEST_SQUARED && size < LARGEST_SQUARED) {
                add(group, size * size);
                add(group, Math.fma(size, size, -(size * size)));
            } else if (size > 0 && Double.isFinite(size)) {
                addToRest(group, new BigDecimal(size).pow(2));
            }
        }
    }

    @Override
    BigDecimal exact(int group) {
        return plusRest(group, new BigDecimal(parts[PARTS * group]).add(new BigDecimal(parts[PARTS * group + 1])));
    }

    @Override
    double rounded(int group) {
        return hasRest(group) ? exact(group).doubleValue() : parts[PARTS * group] + parts[PARTS * group + 1];
    }

    @Override
    double nonFinite(int group) {
        // NaNs differ in their bits, and which one survives depends on the order.
        double sum = parts[PARTS * group + 2];
        return Double.isNaN(sum) ? Double.NaN : sum;
    }

    @Override
    void write(int group, Bytes out) {
        super.write(group, out);
        for (int part = 0; part < PARTS; part++) {
            Varints.write(out, Double.doubleToRawLongBits(parts[PARTS * group + part]));
        }
    }

    @Override
    void merge(int group, VarintReader state) {
        super.merge(group, state);
        for (int part = 0; part < PARTS; part++) {
            add(group, Double.longBitsToDouble(state.readLong()));
        }
    }

    @Override
    long footprint() {
        return super.footprint() + 8L * parts.length;
    }

    private void add(int group, double value) {
        int at = PARTS * group;
        double sum = parts[at] + value;
        double error = roundingError(parts[at], value, sum);
        double errors = parts[at + 1] + error;
        double lost = roundingError(parts[at + 1], error, errors);
        if (Double.isFinite(lost)) {
            parts[at] = sum;
            parts[at + 1] = errors;
            if (lost != 0) {
                addToRest(group, new BigDecimal(lost));
            }
        } else if (Double.isFinite(value)) {
            addToRest(group, new BigDecimal(value));
        } else {
            parts[at + 2] += value;
        }
    }

    /** What must be added to the rounded sum of two doubles to make it exact; not finite after an overflow. */
    private static double roundingError(double a, double b, double sum) {
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }
}
