package dev.avroflow.step.keyed.aggregate.function;

import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.schema.ValueType;
import dev.avroflow.step.keyed.rows.VarintReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/**
 * A sum for each group, with no rounding at all, so that the order of adding does not matter. What the primitives of a
 * subclass cannot hold goes to a BigDecimal.
 */
abstract sealed class Sums permits DecimalSums, FloatingSums {
    private final Map<Integer, BigDecimal> rest = new HashMap<>();

    static Sums of(ValueType type, int power) {
        return type.kind().isFloating() ? new FloatingSums() : new DecimalSums(type, power);
    }

    abstract void grow(int groups);

    /** Adds each row's value to its group, unless that is -1. */
    abstract void addValues(Vector values, int[] groups);

    abstract void addSquares(Vector values, int[] groups);

    /** The sum of the finite values. */
    abstract BigDecimal exact(int group);

    /** The double that is nearest to {@link #exact}. */
    abstract double rounded(int group);

    /** The sum of the infinities and NaNs; 0 if there were none. */
    double nonFinite(int group) {
        return 0;
    }

    void write(int group, Bytes out) {
        if (!hasRest(group)) {
            out.put(0);
            return;
        }
        BigDecimal held = plusRest(group, BigDecimal.ZERO);
        byte[] digits = held.unscaledValue().toByteArray();
        Varints.write(out, digits.length);
        Varints.write(out.put(digits), held.scale());
    }

    void merge(int group, VarintReader state) {
        int length = state.readInt();
        if (length > 0) {
            addToRest(
                    group, new BigDecimal(new BigInteger(state.array(), state.skip(length), length), state.readInt()));
        }
    }

    long footprint() {
        return 200L * rest.size();
    }

    final void addToRest(int group, BigDecimal value) {
        rest.merge(group, value, BigDecimal::add);
    }

    final boolean hasRest(int group) {
        return !rest.isEmpty() && rest.containsKey(group);
    }

    final BigDecimal plusRest(int group, BigDecimal value) {
        return hasRest(group) ? value.add(rest.get(group)) : value;
    }
}
