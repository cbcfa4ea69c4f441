package dev.avroflow.schema;

import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads the meaning of a type from its {@code logicalType}, or from the conventions of Kafka Connect, Debezium and
 * BigQuery. An unknown or invalid annotation leaves the base type, as the specification demands.
 */
final class Annotations {
    /** Printing a decimal takes a byte for each digit of its scale. */
    private static final int LARGEST_SCALE = 1 << 20;

    /** Kafka Connect's converter assumes this where a producer gives no precision. */
    private static final int CONNECT_PRECISION = 64;

    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String DEBEZIUM = "io.debezium.time.";

    record Meaning(Kind kind, int precision, int scale) {
        Meaning(Kind kind) {
            this(kind, 0, 0);
        }
    }

    private Annotations() {}

    static Meaning interpret(Schema type) {
        String name = type.getProp("logicalType");
        if (name == null) {
            name = type.getProp("connect.name");
        }
        if (name == null) {
            name = "DATETIME".equals(type.getProp("sqlType")) ? "datetime" : "";
        }
        return switch (type.getType()) {
            case NULL -> new Meaning(Kind.NULL);
            case BOOLEAN -> new Meaning(Kind.BOOLEAN);
            case INT -> ofInt(name);
            case LONG -> ofLong(name);
            case FLOAT -> new Meaning(Kind.FLOAT);
            case DOUBLE -> new Meaning(Kind.DOUBLE);
            case STRING -> ofString(name);
            case BYTES ->
                name.equals("big-decimal") ? new Meaning(Kind.BIG_DECIMAL) : decimalOr(Kind.BYTES, name, type);
            case FIXED -> ofFixed(name, type);
            case ENUM -> new Meaning(Kind.ENUM);
            case RECORD -> new Meaning(isVariableScaleDecimal(name, type) ? Kind.BIG_DECIMAL : Kind.RECORD);
            case ARRAY -> new Meaning(Kind.ARRAY);
            case MAP -> new Meaning(Kind.MAP);
            case UNION -> new Meaning(Kind.UNION);
        };
    }

    private static Meaning ofInt(String name) {
        return switch (name) {
            case "date", CONNECT + "Date", DEBEZIUM + "Date" -> new Meaning(Kind.DATE);
            case "time-millis", CONNECT + "Time", DEBEZIUM + "Time" -> new Meaning(Kind.TIME, 0, 3);
            default -> new Meaning(Kind.INT);
        };
    }

    // Debezium's timestamps come from columns without a zone, so they are wall-clock times.
    private static Meaning ofLong(String name) {
        return switch (name) {
            case "time-micros", DEBEZIUM + "MicroTime" -> new Meaning(Kind.TIME, 0, 6);
            case DEBEZIUM + "NanoTime" -> new Meaning(Kind.TIME, 0, 9);
            case "timestamp-millis", CONNECT + "Timestamp" -> new Meaning(Kind.TIMESTAMP, 0, 3);
            case "timestamp-micros" -> new Meaning(Kind.TIMESTAMP, 0, 6);
            case "timestamp-nanos" -> new Meaning(Kind.TIMESTAMP, 0, 9);
            case "local-timestamp-millis", DEBEZIUM + "Timestamp" -> new Meaning(Kind.LOCAL_TIMESTAMP, 0, 3);
            case "local-timestamp-micros", DEBEZIUM + "MicroTimestamp" -> new Meaning(Kind.LOCAL_TIMESTAMP, 0, 6);
            case "local-timestamp-nanos", DEBEZIUM + "NanoTimestamp" -> new Meaning(Kind.LOCAL_TIMESTAMP, 0, 9);
            default -> new Meaning(Kind.LONG);
        };
    }

    private static Meaning ofString(String name) {
        return switch (name) {
            case "uuid", "io.debezium.data.Uuid" -> new Meaning(Kind.UUID_STRING);
            case "datetime" -> new Meaning(Kind.DATETIME_STRING);
            default -> new Meaning(Kind.STRING);
        };
    }

    private static Meaning ofFixed(String name, Schema type) {
        if (name.equals("uuid") && type.getFixedSize() == 16) {
            return new Meaning(Kind.UUID_FIXED);
        }
        if (name.equals("duration") && type.getFixedSize() == 12) {
            return new Meaning(Kind.DURATION);
        }
        Meaning meaning = decimalOr(Kind.FIXED, name, type);
        long mostDigits = (long) ((8.0 * type.getFixedSize() - 1) * Math.log10(2));
        return meaning.precision() <= mostDigits ? meaning : new Meaning(Kind.FIXED);
    }

    private static Meaning decimalOr(Kind base, String name, Schema type) {
        int precision = -1;
        int scale = -1;
        if (name.equals("decimal")) {
            precision = wholeNumber(type.getObjectProp("precision"), -1);
            scale = wholeNumber(type.getObjectProp("scale"), 0);
        } else if (name.equals(CONNECT + "Decimal")
                && type.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters) {
            scale = wholeNumber(parameters.get("scale"), -1);
            precision = wholeNumber(parameters.get("connect.decimal.precision"), Math.max(scale, CONNECT_PRECISION));
        }
        boolean valid = precision > 0 && scale >= 0 && scale <= Math.min(precision, LARGEST_SCALE);
        return valid ? new Meaning(Kind.DECIMAL, precision, scale) : new Meaning(base);
    }

    private static int wholeNumber(@Nullable Object property, int absent) {
        if (property instanceof Integer number) {
            return number;
        }
        if (property instanceof String text && text.matches("\\d{1,9}")) {
            return Integer.parseInt(text);
        }
        return property == null ? absent : -1;
    }

    private static boolean isVariableScaleDecimal(String name, Schema record) {
        return name.equals("io.debezium.data.VariableScaleDecimal")
                && record.getFields().size() == 2
                && record.getFields().get(0).schema().getType() == Schema.Type.INT
                && record.getFields().get(1).schema().getType() == Schema.Type.BYTES;
    }
}
