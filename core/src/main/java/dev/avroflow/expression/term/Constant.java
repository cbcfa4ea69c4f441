package dev.avroflow.expression.term;

import dev.avroflow.batch.NullVector;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.batch.VectorFactory;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.type.Mistake;
import dev.avroflow.expression.type.Types;
import dev.avroflow.schema.Projection;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.JavaValues;
import java.math.BigDecimal;
import java.util.List;
import org.apache.avro.Schema;

/** One value for all rows. */
public final class Constant extends Term {
    public static final Constant NULL = new Constant(Schemas.NULL, new NullVector(1), false);

    private final Vector value;
    private final boolean untyped;
    private volatile Repeated repeated;

    private record Repeated(Vector vector, int rows) {}

    private Constant(Schema type, Vector value, boolean untyped) {
        super(type);
        this.value = value;
        this.untyped = untyped;
        this.repeated = new Repeated(value, 1);
    }

    /** A scalar, given as {@link JavaValues} has it. */
    public static Constant of(Schema type, Object value) {
        Vector vector = VectorFactory.of(type).create(1);
        JavaValues.set(ValueType.of(type), vector, 0, value);
        return new Constant(type, vector, false);
    }

    public static Constant nullOf(Schema type) {
        Schema nullable = Schemas.nullable(type);
        Vector vector = VectorFactory.of(nullable).create(1);
        vector.setNull(0);
        return new Constant(nullable, vector, false);
    }

    /** A string literal or a parameter: text, unless its context needs another type. */
    public static Constant untyped(String text) {
        return new Constant(Types.STRING, of(Types.STRING, text).value, true);
    }

    /** A number as written: an int or a long if it is whole and fits, a double with an exponent, else a decimal. */
    public static Constant number(String text) {
        if (text.length() > Types.MOST_DIGITS) {
            throw new Mistake("a number can have at most " + Types.MOST_DIGITS + " digits.");
        }
        try {
            BigDecimal number = new BigDecimal(text);
            if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
                double nearest = Double.parseDouble(text);
                if (Double.isInfinite(nearest) || (nearest == 0 && number.signum() != 0)) {
                    throw new Mistake(text + " is outside the range of double.");
                }
                return of(Types.DOUBLE, nearest);
            }
            int bits = number.scale() > 0 ? Long.SIZE : number.unscaledValue().bitLength();
            int wholeDigits = Math.max(0, number.precision() - number.scale());
            return of(
                    bits < Integer.SIZE
                            ? Types.INT
                            : bits < Long.SIZE ? Types.LONG : Types.decimal(wholeDigits, number.scale()),
                    number);
        } catch (NumberFormatException e) {
            throw new Mistake("'" + text + "' is not a number.");
        }
    }

    /** The value of a term that reads nothing of the input. It throws the term's {@link ValueException}. */
    public static Constant valueOf(Term term) {
        Rows one = new Rows(new RecordVector(1), 1, (why, row) -> {
            throw why;
        });
        return new Constant(term.schema(), term.evaluate(one), false);
    }

    /** The term as a constant if its inputs all are. A failure waits for a row, since a guard may keep all away. */
    public static Term fold(Term term, List<Term> inputs) {
        for (Term input : inputs) {
            if (!(input instanceof Constant)) {
                return term;
            }
        }
        try {
            return valueOf(term);
        } catch (ValueException e) {
            return term;
        }
    }

    public static boolean isUntyped(Term term) {
        return term instanceof Constant constant && constant.untyped;
    }

    public boolean isNull() {
        return value.isNull(0);
    }

    /** A scalar that is not null, as {@link JavaValues} has it. */
    public Object value() {
        return JavaValues.get(type(), value, 0);
    }

    /** A vector whose first row is the value. */
    public Vector vector() {
        return value;
    }

    @Override
    public Vector evaluate(Rows rows) {
        Repeated known = repeated;
        if (known.rows() < rows.size()) {
            int count = rows.size() + rows.size() / 8;
            known = new Repeated(value.gather(new int[count], count), count);
            repeated = known;
        }
        return known.vector();
    }

    @Override
    public Projection needs(Projection ofResult) {
        return Projection.NONE;
    }
}
