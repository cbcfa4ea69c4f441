package dev.avroflow.evolution;

import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import org.apache.avro.Schema;

/** Whether one type, taken alone and not a union, reads what another wrote. */
final class Readability {
    private Readability() {}

    /** Whether Avro's resolution pairs the types, and the values then mean what they meant. */
    static boolean reads(Schema reader, Schema writer) {
        return resolves(reader, writer) && keepsMeaning(ValueType.of(reader), ValueType.of(writer));
    }

    /** Whether Avro's resolution pairs the types, without a look at what is inside them. */
    static boolean resolves(Schema reader, Schema writer) {
        Schema.Type to = reader.getType();
        if (to == writer.getType()) {
            return !Schemas.isNamed(reader)
                    || (Schemas.answersTo(reader, writer)
                            && (to != Schema.Type.FIXED || reader.getFixedSize() == writer.getFixedSize()));
        }
        return switch (writer.getType()) {
            case INT -> to == Schema.Type.LONG || to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
            case LONG -> to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
            case FLOAT -> to == Schema.Type.DOUBLE;
            case STRING -> to == Schema.Type.BYTES;
            case BYTES -> to == Schema.Type.STRING;
            default -> false;
        };
    }

    // Resolution hands the raw number or bytes to the reader, which applies its own scale or unit.
    static boolean keepsMeaning(ValueType reader, ValueType writer) {
        if (reader.kind() == writer.kind()) {
            return reader.scale() == writer.scale() && reader.precision() >= writer.precision();
        }
        return !reader.kind().isDecimal() && !writer.kind().isDecimal() && (reader.isPlain() || writer.isPlain());
    }
}
