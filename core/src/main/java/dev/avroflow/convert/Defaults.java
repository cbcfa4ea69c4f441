package dev.avroflow.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.ListVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.batch.UnionVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.batch.VectorFactory;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Turns a field's default, which is raw JSON as the specification defines it, into a vector. */
public final class Defaults {
    private static final int DEEPEST = 100;

    private Defaults() {}

    /** A vector whose row 0 holds the default; null if the field has none. An invalid one is a {@link Mismatch}. */
    public static Vector of(Schema.Field field) {
        Vector vector = VectorFactory.of(field.schema()).create(1);
        JsonNode json = Schemas.defaultOf(field);
        if (json == null) {
            vector.setNull(0);
        } else {
            set(field.schema(), json, vector, 0, 0);
        }
        return vector;
    }

    /** Sets a row to the field's default, whatever it is given to convert. An invalid default refuses the row. */
    public static Converter setter(Schema.Field field) {
        JsonNode json = Schemas.defaultOf(field);
        return (from, row, to, toRow) -> {
            try {
                set(field.schema(), json, to, toRow, 0);
            } catch (Mismatch e) {
                throw e.asRefusal(null);
            }
        };
    }

    private static void set(Schema schema, @Nullable JsonNode json, Vector vector, int row, int depth) {
        if (json == null || depth > DEEPEST || !schema.isValidDefault(json)) {
            throw new Mismatch("its default " + json + " is not a valid " + ValueType.of(schema), "Mend the default.");
        }
        if (json.isNull()) {
            vector.setNull(row);
            return;
        }
        ValueType type = ValueType.of(schema);
        Schema value = type.value();
        switch (value.getType()) {
            case NULL -> vector.setNull(row);
            case BOOLEAN, INT, LONG -> ((LongVector) vector).set(row, json.asLong());
            case FLOAT -> ((DoubleVector) vector).set(row, (float) json.asDouble());
            case DOUBLE -> ((DoubleVector) vector).set(row, json.asDouble());
            case STRING -> ((BytesVector) vector).setString(row, json.asText());
            case BYTES, FIXED, ENUM -> setSpelled(value, json.asText(), vector, row);
            case RECORD -> {
                for (Schema.Field field : value.getFields()) {
                    JsonNode given = json.has(field.name()) ? json.get(field.name()) : Schemas.defaultOf(field);
                    set(field.schema(), given, ((RecordVector) vector).field(field.pos()), row, depth + 1);
                }
            }
            case ARRAY -> {
                ListVector list = (ListVector) vector;
                json.forEach(item -> set(type.element(), item, list.items(), list.extend(row, 1), depth + 1));
            }
            case MAP -> {
                ListVector map = (ListVector) vector;
                for (Map.Entry<String, JsonNode> entry : json.properties()) {
                    int at = map.extend(row, 1);
                    map.keys().setString(at, entry.getKey());
                    set(type.element(), entry.getValue(), map.values(), at, depth + 1);
                }
            }
            case UNION -> {
                List<Schema> branches = type.branches();
                int tag = 0;
                while (!branches.get(tag).isValidDefault(json)) {
                    tag++;
                }
                UnionVector union = (UnionVector) vector;
                set(branches.get(tag), json, union.branch(tag), union.choose(row, tag), depth + 1);
            }
        }
    }

    // Apache's check takes any text for these types.
    private static void setSpelled(Schema type, String text, Vector vector, int row) {
        boolean valid = type.getType() == Schema.Type.ENUM
                ? type.hasEnumSymbol(text)
                : ISO_8859_1.newEncoder().canEncode(text)
                        && (type.getType() == Schema.Type.BYTES || text.length() == type.getFixedSize());
        if (!valid) {
            throw new Mismatch("its default '" + text + "' is not a valid " + ValueType.of(type), "Mend the default.");
        }
        if (vector instanceof BytesVector bytes) {
            bytes.setCopy(row, text.getBytes(ISO_8859_1));
        } else {
            ((LongVector) vector).set(row, type.getEnumOrdinal(text));
        }
    }
}
