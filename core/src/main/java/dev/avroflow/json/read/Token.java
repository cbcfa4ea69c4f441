package dev.avroflow.json.read;

import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import org.apache.avro.Schema;

/** The kinds of JSON value. */
enum Token {
    OBJECT,
    ARRAY,
    STRING,
    BOOLEAN,
    NULL,
    NUMBER;

    /** The kind of value that starts with the byte, if it is one at all. */
    static Token startingWith(int first) {
        return switch (first) {
            case '{' -> OBJECT;
            case '[' -> ARRAY;
            case '"' -> STRING;
            case 't', 'f' -> BOOLEAN;
            case 'n' -> NULL;
            default -> NUMBER;
        };
    }

    /** The kind that a type is written as. */
    static Token of(ValueType type, boolean tagged) {
        Kind kind = tagged && type.value().getType() == Schema.Type.RECORD ? Kind.RECORD : type.kind();
        return switch (kind) {
            case RECORD, MAP -> OBJECT;
            case ARRAY -> ARRAY;
            case BOOLEAN -> BOOLEAN;
            case NULL -> NULL;
            default ->
                (tagged ? kind.isInteger() || kind.isFloating() || kind.isTemporal() : kind.isNumber())
                        ? NUMBER
                        : STRING;
        };
    }

    boolean isScalar() {
        return this == STRING || this == BOOLEAN || this == NUMBER;
    }
}
