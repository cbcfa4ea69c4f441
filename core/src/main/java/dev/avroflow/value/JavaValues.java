package dev.avroflow.value;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Utf8;
import dev.avroflow.error.Suggestions;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.UUID;
import org.apache.avro.Schema;

/**
 * Scalars as Java objects: Boolean, Integer, Long, Float, Double, String (enums and text UUIDs too), byte[], UUID,
 * BigDecimal, LocalDate, LocalTime, Instant, LocalDateTime and {@link Interval}.
 */
public final class JavaValues {
    private JavaValues() {}

    /** The class that {@link #get} gives for a kind; Void where it gives nothing. */
    public static Class<?> classOf(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Boolean.class;
            case INT -> Integer.class;
            case LONG -> Long.class;
            case FLOAT -> Float.class;
            case DOUBLE -> Double.class;
            case STRING, UUID_STRING, DATETIME_STRING, ENUM -> String.class;
            case BYTES, FIXED -> byte[].class;
            case UUID_FIXED -> UUID.class;
            case DECIMAL, BIG_DECIMAL -> BigDecimal.class;
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            case TIMESTAMP -> Instant.class;
            case LOCAL_TIMESTAMP -> LocalDateTime.class;
            case DURATION -> Interval.class;
            case NULL, RECORD, ARRAY, MAP, UNION -> Void.class;
        };
    }

    /** The value of a row that is not null, of a kind that is not nested. */
    public static Object get(ValueType type, Vector vector, int row) {
        return switch (type.kind()) {
            case BOOLEAN -> ((LongVector) vector).get(row) != 0;
            case INT -> (int) ((LongVector) vector).get(row);
            case LONG -> ((LongVector) vector).get(row);
            case FLOAT -> (float) ((DoubleVector) vector).get(row);
            case DOUBLE -> ((DoubleVector) vector).get(row);
            case STRING, UUID_STRING, DATETIME_STRING -> ((BytesVector) vector).getString(row);
            case BYTES, FIXED -> ((BytesVector) vector).copyBytes(row);
            case ENUM -> type.value().getEnumSymbols().get((int) ((LongVector) vector).get(row));
            case UUID_FIXED -> {
                ByteBuffer halves = ByteBuffer.wrap(((BytesVector) vector).copyBytes(row));
                yield new UUID(halves.getLong(), halves.getLong());
            }
            case DECIMAL, BIG_DECIMAL -> Decimals.get(type, vector, row);
            case DATE -> LocalDate.ofEpochDay(((LongVector) vector).get(row));
            case TIME -> Times.toLocalTime(type, ((LongVector) vector).get(row));
            case TIMESTAMP -> Times.toInstant(type, ((LongVector) vector).get(row));
            case LOCAL_TIMESTAMP -> Times.toLocalDateTime(type, ((LongVector) vector).get(row));
            case DURATION -> Interval.fromBytes(((BytesVector) vector).array(), ((BytesVector) vector).start(row));
            case NULL, RECORD, ARRAY, MAP, UNION -> throw new IllegalArgumentException("Not a scalar: " + type);
        };
    }

    /** Sets a row from an object of the same family, such as any number for a number. It refuses any loss. */
    public static void set(ValueType type, Vector vector, int row, Object value) {
        Kind kind = type.kind();
        if (kind.isNumber() && value instanceof Number number) {
            Numbers.set(type, vector, row, number);
        } else if (vector instanceof LongVector longs) {
            longs.set(row, toLong(type, value));
        } else if (vector instanceof BytesVector bytes) {
            bytes.setCopy(row, toBytes(type, value));
        } else {
            throw mismatch(type, value);
        }
    }

    /** The refusal for an object that is not of the type's family. */
    public static ValueException mismatch(ValueType type, Object value) {
        return new ValueException(
                value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value,
                "is a " + value.getClass().getSimpleName() + ", but the type is " + type.name(),
                "Convert the value, or change the type.");
    }

    /** The position of an enum's symbol. */
    public static int symbol(Schema enumeration, String symbol) {
        if (!enumeration.hasEnumSymbol(symbol)) {
            throw new ValueException(
                    symbol,
                    "is not a symbol of enum " + enumeration.getName(),
                    Suggestions.didYouMean(symbol, enumeration.getEnumSymbols()));
        }
        return enumeration.getEnumOrdinal(symbol);
    }

    private static long toLong(ValueType type, Object value) {
        Kind kind = type.kind();
        if (kind == Kind.BOOLEAN && value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (kind == Kind.ENUM && value instanceof Enum<?> constant) {
            return symbol(type.value(), constant.name());
        } else if (kind == Kind.ENUM && value instanceof CharSequence) {
            return symbol(type.value(), value.toString());
        } else if (kind == Kind.DATE && value instanceof LocalDate date) {
            return Times.toDays(date);
        } else if (kind == Kind.TIME && value instanceof LocalTime time) {
            return Times.toUnits(type, time);
        } else if (kind == Kind.LOCAL_TIMESTAMP && value instanceof LocalDateTime time) {
            return Times.toUnits(type, time);
        } else if (kind == Kind.TIMESTAMP
                && (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime)) {
            return Times.toUnits(type, Instant.from((java.time.temporal.TemporalAccessor) value));
        }
        throw mismatch(type, value);
    }

    private static byte[] toBytes(ValueType type, Object value) {
        Kind kind = type.kind();
        if (kind.isText() && (value instanceof CharSequence || value instanceof UUID || value instanceof Character)) {
            return Utf8.encode(value.toString());
        } else if (kind == Kind.UUID_FIXED && value instanceof UUID uuid) {
            return ByteBuffer.allocate(16)
                    .putLong(uuid.getMostSignificantBits())
                    .putLong(uuid.getLeastSignificantBits())
                    .array();
        } else if (kind == Kind.DURATION && value instanceof Interval interval) {
            return interval.toBytes();
        } else if (kind == Kind.BYTES && value instanceof byte[] bytes) {
            return bytes;
        } else if (kind == Kind.FIXED && value instanceof byte[] bytes) {
            if (bytes.length != type.value().getFixedSize()) {
                throw new ValueException(
                        Base64.getEncoder().encodeToString(bytes),
                        "has " + bytes.length + " bytes, but the type is " + type.name(),
                        "Mend the value, or use bytes.");
            }
            return bytes;
        }
        throw mismatch(type, value);
    }
}
