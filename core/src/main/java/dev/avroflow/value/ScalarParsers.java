package dev.avroflow.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaBigDecimalParser;
import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.ValueType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.Locale;
import java.util.UUID;

/** Reads what {@link ScalarText} writes, and the other spellings that leave no doubt. */
public final class ScalarParsers {
    private ScalarParsers() {}

    /** A parser for a kind that is not nested. */
    public static ScalarParser of(ValueType type) {
        return switch (type.kind()) {
            case STRING, DATETIME_STRING, UUID_STRING ->
                (text, start, length, into, row) -> {
                    BytesVector vector = (BytesVector) into;
                    if (text == vector.array()) {
                        vector.setView(row, start, length);
                    } else {
                        vector.setCopy(row, text, start, length);
                    }
                };
            case RECORD, ARRAY, MAP, UNION -> throw new IllegalArgumentException("Not a scalar: " + type);
            default ->
                (text, start, length, into, row) ->
                        JavaValues.set(type, into, row, toJava(type, new String(text, start, length, UTF_8)));
        };
    }

    private static Object toJava(ValueType type, String text) {
        try {
            return switch (type.kind()) {
                case BOOLEAN -> toBoolean(text);
                case INT, LONG, DECIMAL, BIG_DECIMAL -> JavaBigDecimalParser.parseBigDecimal(text);
                case FLOAT -> JavaFloatParser.parseFloat(text);
                case DOUBLE -> JavaDoubleParser.parseDouble(text);
                case BYTES, FIXED -> Base64.getDecoder().decode(text);
                case UUID_FIXED -> UUID.fromString(text);
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case TIMESTAMP -> OffsetDateTime.parse(text.replace(' ', 'T'));
                case LOCAL_TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
                case DURATION -> Interval.parse(text);
                default -> text;
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new ValueException(text, "is not a valid " + type.name(), "Mend the value, or read it as text.");
        }
    }

    private static boolean toBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(text);
        };
    }
}
