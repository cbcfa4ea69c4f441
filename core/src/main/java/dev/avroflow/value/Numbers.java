package dev.avroflow.value;

import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.avro.Schema;

/**
 * Converts between kinds of number, exactly or not at all. A float or double stands for the decimal that it prints
 * as, so 0.1 converts both ways, and 9007199254740993 does not become a double.
 */
public final class Numbers {
    private static final int MORE_THAN_LONG_DIGITS = 20;

    private Numbers() {}

    /** Sets a row of any kind of number. */
    public static void set(ValueType type, Vector vector, int row, Number value) {
        if (type.kind().isInteger()) {
            ((LongVector) vector).set(row, checkRange(type, toLong(type, value)));
        } else if (type.kind().isFloating()) {
            ((DoubleVector) vector).set(row, toDouble(type, value));
        } else {
            Decimals.set(type, vector, row, toDecimal(type, value));
        }
    }

    /** Refuses a long that is too large for a type held as an Avro int. */
    public static long checkRange(ValueType type, long value) {
        if (value != (int) value && type.value().getType() == Schema.Type.INT) {
            throw outOfRange(type, value);
        }
        return value;
    }

    private static long toLong(ValueType type, Number value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return value.longValue();
        }
        // A large double prints rounded, but is a whole number exactly.
        BigDecimal decimal = isFloating(value)
                        && Math.abs(value.doubleValue()) < 0x1p64
                        && value.doubleValue() == Math.rint(value.doubleValue())
                ? new BigDecimal(value.doubleValue())
                : toDecimal(type, value);
        if (decimal.signum() != 0 && (long) decimal.precision() - decimal.scale() > MORE_THAN_LONG_DIGITS) {
            throw outOfRange(type, value);
        }
        BigInteger whole = Decimals.rescale(decimal, MORE_THAN_LONG_DIGITS, 0).unscaledValue();
        if (whole.bitLength() >= Long.SIZE) {
            throw outOfRange(type, value);
        }
        return whole.longValue();
    }

    private static double toDouble(ValueType type, Number value) {
        boolean narrow = type.kind() == Kind.FLOAT;
        double nearest = narrow ? value.floatValue() : value.doubleValue();
        if (isFloating(value) && (nearest == value.doubleValue() || Double.isNaN(nearest))) {
            return nearest;
        }
        BigDecimal exact = toDecimal(type, value);
        if (Double.isFinite(nearest)
                && (FloatText.toDecimal(nearest, narrow).compareTo(exact) == 0
                        || new BigDecimal(nearest).compareTo(exact) == 0)) {
            return nearest;
        }
        throw new ValueException(
                value, "would be rounded as a " + type.name(), "Use a wider type or a decimal, or cast it.");
    }

    private static BigDecimal toDecimal(ValueType type, Number value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        if (!isFloating(value)) {
            return value instanceof Long ? BigDecimal.valueOf(value.longValue()) : new BigDecimal(value.toString());
        }
        if (!Double.isFinite(value.doubleValue())) {
            throw new ValueException(value, "cannot be held by " + type.name(), "Use a double, or filter it out.");
        }
        return FloatText.toDecimal(value.doubleValue(), value instanceof Float);
    }

    private static boolean isFloating(Number value) {
        return value instanceof Double || value instanceof Float;
    }

    private static ValueException outOfRange(ValueType type, Object value) {
        return new ValueException(value, "is outside the range of " + type.name(), "Use a wider type.");
    }
}
