package dev.avroflow.avro.binary;

import org.apache.avro.Schema;

/** The fewest bytes that a value of a type is encoded in, and the vectors that it takes a place in. */
record Footprint(long leastBytes, long vectors) {
    /** An entry of a map has at least its key's length. */
    static final Footprint MAP_ENTRY = new Footprint(1, 2);

    static Footprint of(Schema schema) {
        return switch (schema.getType()) {
            case NULL -> new Footprint(0, 1);
            case FLOAT -> new Footprint(4, 1);
            case DOUBLE -> new Footprint(8, 1);
            case FIXED -> new Footprint(schema.getFixedSize(), 1);
            case RECORD -> {
                long bytes = 0;
                long vectors = 1;
                for (Schema.Field field : schema.getFields()) {
                    Footprint part = of(field.schema());
                    bytes += part.leastBytes;
                    vectors += part.vectors;
                }
                yield new Footprint(Math.min(bytes, Integer.MAX_VALUE), vectors);
            }
            case BOOLEAN, INT, LONG, STRING, BYTES, ENUM, ARRAY, MAP, UNION -> new Footprint(1, 1);
        };
    }
}
