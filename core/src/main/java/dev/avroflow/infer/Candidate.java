package dev.avroflow.infer;

import dev.avroflow.schema.Schemas;
import java.util.List;
import org.apache.avro.Schema;

/** The types that text may turn out to have, the most telling first. */
enum Candidate {
    BOOLEAN,
    DATE,
    TIME,
    LOCAL_MICROS,
    LOCAL_NANOS,
    INSTANT_MICROS,
    INSTANT_NANOS,
    LONG,
    /** Numbers that all have the same few decimal places. */
    EVEN_DECIMAL,
    /** Numbers as a double is printed. */
    DOUBLE,
    DECIMAL,
    /** Numbers whose values doubles hold, though not their trailing zeros. */
    PADDED_DOUBLE,
    BIG_DECIMAL,
    STRING;

    static final int DECIMAL_DIGITS = 38;
    static final List<Candidate> TEMPORAL =
            List.of(DATE, TIME, LOCAL_MICROS, LOCAL_NANOS, INSTANT_MICROS, INSTANT_NANOS);
    static final int TIMES = INSTANT_NANOS.bit() * 2 - DATE.bit();
    static final int NUMBERS = BIG_DECIMAL.bit() * 2 - LONG.bit();

    private static final List<Candidate> ALL = List.of(values());

    /** The first of a set of bits. */
    static Candidate first(int bits) {
        return ALL.get(Integer.numberOfTrailingZeros(bits));
    }

    @SuppressWarnings("EnumOrdinal") // A set of candidates is narrowed for each value, so it is an int.
    int bit() {
        return 1 << ordinal();
    }

    Schema schema(int scale) {
        return switch (this) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case DATE -> Schemas.logical(Schema.Type.INT, "date");
            case TIME -> Schemas.logical(Schema.Type.LONG, "time-micros");
            case LOCAL_MICROS -> Schemas.logical(Schema.Type.LONG, "local-timestamp-micros");
            case LOCAL_NANOS -> Schemas.logical(Schema.Type.LONG, "local-timestamp-nanos");
            case INSTANT_MICROS -> Schemas.logical(Schema.Type.LONG, "timestamp-micros");
            case INSTANT_NANOS -> Schemas.logical(Schema.Type.LONG, "timestamp-nanos");
            case LONG -> Schema.create(Schema.Type.LONG);
            case EVEN_DECIMAL, DECIMAL -> Schemas.decimal(DECIMAL_DIGITS, scale);
            case DOUBLE, PADDED_DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case BIG_DECIMAL -> Schemas.logical(Schema.Type.BYTES, "big-decimal");
            case STRING -> Schema.create(Schema.Type.STRING);
        };
    }
}
