package dev.avroflow.json.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.Notation;
import dev.avroflow.value.NumberParsers;
import dev.avroflow.value.Respelling;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;
import java.util.function.Function;
import org.apache.avro.Schema;

/**
 * How JSON is to be understood.
 *
 * @param scalars gives the parser for a scalar's text in plain JSON
 * @param respellings gives the second try at such text
 * @param depth how deep a record may lie within records of its own type
 */
record JsonRules(
        Dialect dialect,
        Function<ValueType, ScalarParser> scalars,
        Function<ValueType, Respelling> respellings,
        int depth) {
    JsonRules(Dialect dialect, Function<ValueType, ScalarParser> scalars, int depth) {
        this(dialect, scalars, type -> Respelling.NONE, depth);
    }

    enum Dialect {
        /** Avro's encoding. */
        TAGGED,
        /** As people write it, for a schema that they gave: a number may be quoted, and a key in another case. */
        PLAIN,
        /** For a schema that was inferred: nothing passes that would have led to another schema. */
        INFERRED
    }

    static JsonRules plain(Notation notation, int depth) {
        return new JsonRules(
                Dialect.PLAIN, type -> ScalarParsers.of(type, notation), type -> Respelling.of(type, notation), depth);
    }

    static JsonRules tagged(int depth) {
        return new JsonRules(Dialect.TAGGED, JsonRules::raw, depth);
    }

    boolean isTagged() {
        return dialect == Dialect.TAGGED;
    }

    private static ScalarParser raw(ValueType type) {
        Schema schema = type.value();
        return switch (schema.getType()) {
            case FLOAT, DOUBLE -> NumberParsers.nearest(type);
            case INT, LONG -> ScalarParsers.of(ValueType.of(Schema.create(schema.getType())));
            case BYTES, FIXED ->
                (text, start, length, into, row) -> {
                    String characters = new String(text, start, length, UTF_8);
                    byte[] bytes = characters.getBytes(ISO_8859_1);
                    if (!characters.equals(new String(bytes, ISO_8859_1))) {
                        throw new ValueException(
                                characters,
                                "has a character beyond U+00FF",
                                "Write each byte as one character, such as \\u00e9.");
                    }
                    if (schema.getType() == Schema.Type.FIXED && bytes.length != schema.getFixedSize()) {
                        throw new ValueException(
                                characters,
                                "has " + bytes.length + " bytes, not " + schema.getFixedSize(),
                                "Write each byte as one character.");
                    }
                    ((BytesVector) into).setCopy(row, bytes);
                };
            default -> ScalarParsers.of(type);
        };
    }
}
