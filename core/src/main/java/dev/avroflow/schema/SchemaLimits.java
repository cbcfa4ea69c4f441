package dev.avroflow.schema;

import java.util.IdentityHashMap;
import java.util.Objects;
import org.apache.avro.Schema;

/** Refuses schemas that no data could follow, or whose few lines would unfold beyond any memory. */
public final class SchemaLimits {
    /** The most values in one record, counting those of the records that it must contain. */
    public static final int MOST_FIELDS = 1_000_000;

    /** Each value is padded to its fixed size, however few digits it has. */
    private static final int LARGEST_FIXED_DECIMAL = 1_024;

    private static final int UNFINISHED = -1;

    private SchemaLimits() {}

    /** Fails with an {@link IllegalArgumentException} that gives the reason. */
    public static void check(Schema schema) {
        IdentityHashMap<Schema, Integer> widths = new IdentityHashMap<>();
        Schemas.namedTypes(schema).values().forEach(type -> width(type, widths));
    }

    private static int width(Schema type, IdentityHashMap<Schema, Integer> widths) {
        // Apache's parser, told not to check names, takes any JSON for a symbol.
        if (type.getType() == Schema.Type.ENUM && type.getEnumSymbols().stream().anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException("enum " + type.getFullName() + " has a symbol that is not text");
        }
        if (type.getType() == Schema.Type.FIXED
                && type.getFixedSize() > LARGEST_FIXED_DECIMAL
                && ValueType.of(type).kind() == Kind.DECIMAL) {
            throw new IllegalArgumentException("the decimal " + type.getFullName()
                    + " has a fixed size of more than 1,024 bytes. Give it a smaller one, or the type bytes");
        }
        if (type.getType() != Schema.Type.RECORD) {
            return 1;
        }
        Integer known = widths.putIfAbsent(type, UNFINISHED);
        if (known != null && known == UNFINISHED) {
            throw new IllegalArgumentException("record " + type.getFullName()
                    + " always contains itself, so no value of it can end. Make that field a union with null");
        }
        if (known != null) {
            return known;
        }
        int width = 1;
        for (Schema.Field field : type.getFields()) {
            ValueType inner = ValueType.of(field.schema());
            width += inner.kind() == Kind.RECORD ? width(inner.value(), widths) : 1;
            if (width > MOST_FIELDS) {
                throw new IllegalArgumentException(
                        "record " + type.getFullName() + " unfolds to more than " + MOST_FIELDS + " fields");
            }
        }
        widths.put(type, width);
        return width;
    }
}
