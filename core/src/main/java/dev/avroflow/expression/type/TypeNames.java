package dev.avroflow.expression.type;

import dev.avroflow.error.Suggestions;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Schemas;
import java.util.List;
import org.apache.avro.Schema;

/** The types that a cast can name. */
public final class TypeNames {
    public static final List<String> NAMES = List.of(
            "boolean",
            "int",
            "long",
            "float",
            "double",
            "decimal",
            "string",
            "bytes",
            "uuid",
            "date",
            "time",
            "timestamp",
            "local_timestamp",
            "duration");

    private TypeNames() {}

    /** The type of a name in lower case, with the numbers in brackets after it. */
    public static Schema resolve(String name, List<Integer> sizes) {
        return switch (name) {
            case "decimal", "numeric" -> decimal(sizes);
            case "time" -> temporal(Kind.TIME, sizes);
            case "timestamp", "timestamptz" -> temporal(Kind.TIMESTAMP, sizes);
            case "local_timestamp", "datetime" -> temporal(Kind.LOCAL_TIMESTAMP, sizes);
            default -> {
                Schema type = unsized(name);
                if (!sizes.isEmpty()) {
                    throw new Mistake("the type " + name + " takes no size.");
                }
                yield type;
            }
        };
    }

    private static Schema unsized(String name) {
        return switch (name) {
            case "boolean", "bool" -> Types.BOOLEAN;
            case "int", "integer" -> Types.INT;
            case "long", "bigint" -> Types.LONG;
            case "float", "real" -> Types.FLOAT;
            case "double" -> Types.DOUBLE;
            case "string", "text", "varchar" -> Types.STRING;
            case "bytes", "bytea", "binary" -> Types.BYTES;
            case "uuid" -> Schemas.logical(Schema.Type.STRING, "uuid");
            case "date" -> Types.DATE;
            case "duration", "interval" -> {
                Schema duration = Schema.createFixed("Duration", null, "avroflow", 12);
                duration.addProp("logicalType", "duration");
                yield duration;
            }
            default -> throw new Mistake("'" + name + "' is not a type. " + Suggestions.didYouMean(name, NAMES));
        };
    }

    private static Schema decimal(List<Integer> sizes) {
        if (sizes.isEmpty()) {
            return Types.BIG_DECIMAL;
        }
        int precision = sizes.get(0);
        int scale = sizes.size() > 1 ? sizes.get(1) : 0;
        if (sizes.size() > 2 || precision < 1 || precision > Types.MOST_DIGITS || scale > precision) {
            throw new Mistake("a decimal has 1 to " + Types.MOST_DIGITS
                    + " digits, and at most as many after the point: decimal(12, 2).");
        }
        return Schemas.decimal(precision, scale);
    }

    private static Schema temporal(Kind kind, List<Integer> sizes) {
        int digits = sizes.isEmpty() ? 6 : sizes.get(0);
        if (sizes.size() > 1 || (digits != 3 && digits != 6 && (digits != 9 || kind == Kind.TIME))) {
            throw new Mistake("a time has 3 or 6 digits of a second, and a timestamp 3, 6 or 9.");
        }
        return Types.temporal(kind, digits);
    }
}
