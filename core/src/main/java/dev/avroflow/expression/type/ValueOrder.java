package dev.avroflow.expression.type;

import dev.avroflow.batch.Vector;
import org.apache.avro.Schema;

/**
 * The order of the values of one type. Text goes by code point, enums by position, NaN after all other numbers and
 * null last; -0.0 equals 0.0. Records and arrays go by their parts, maps by their entries in the order of the keys,
 * and unions by branch first.
 */
@FunctionalInterface
public interface ValueOrder {
    /** Negative, zero or positive. It throws {@code ValueException} for a malformed decimal. */
    int compare(Vector left, int leftRow, Vector right, int rightRow);

    static ValueOrder of(Schema type) {
        return new Orders().plan(type);
    }

    /** The order of floats and doubles. */
    static int compare(double left, double right) {
        return left == right ? 0 : Double.compare(left, right);
    }
}
