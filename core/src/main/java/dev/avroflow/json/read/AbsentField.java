package dev.avroflow.json.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.convert.Defaults;
import dev.avroflow.convert.Mismatch;
import dev.avroflow.error.ValueException;
import dev.avroflow.json.write.JsonWriters;
import dev.avroflow.schema.Schemas;
import dev.avroflow.value.ScalarParser;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Fills a field that the text leaves out: with its default, or else with null. It may be shared between threads. */
public final class AbsentField {
    private final Schema.Field field;
    private final boolean takesNull;
    private volatile @Nullable Fallback fallback;

    /** A default in Avro's JSON encoding, and its reader. */
    private record Fallback(Bytes text, ScalarParser parser) {}

    public AbsentField(Schema.Field field) {
        this.field = field;
        JsonNode given = Schemas.defaultOf(field);
        takesNull = field.schema().isNullable() && (given == null || given.isNull());
    }

    /** Whether the field may be left out. */
    public boolean isAllowed() {
        return takesNull || field.hasDefaultValue();
    }

    public void fill(Vector into, int row) {
        if (takesNull) {
            into.setNull(row);
            return;
        }
        Fallback known = fallback;
        if (known == null) {
            known = plan();
            fallback = known;
        }
        known.parser().parse(known.text().array(), 0, known.text().length(), into, row);
    }

    private Fallback plan() {
        if (!isAllowed()) {
            throw new ValueException(
                            null, "is missing", "Give the field a default, or make its type a union with null.")
                    .inField(field.name());
        }
        try {
            Bytes text = new Bytes();
            JsonWriters.tagged(field.schema()).run(text, Defaults.of(field), 0);
            return new Fallback(text, JsonValues.tagged(field.schema()));
        } catch (Mismatch e) {
            throw new ValueException(null, "is missing, and its default does not fit its type", "Mend the default.")
                    .inField(field.name());
        }
    }
}
