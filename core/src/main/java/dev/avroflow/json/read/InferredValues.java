package dev.avroflow.json.read;

import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.infer.Spelling;
import dev.avroflow.schema.Schemas;
import dev.avroflow.text.TextOptions;
import dev.avroflow.value.Notation;
import dev.avroflow.value.ScalarParser;
import org.apache.avro.Schema;

/** Learns a schema from separate JSON texts, such as a column's. */
public final class InferredValues {
    private final Spelling spelling = new Spelling(Notation.STANDARD);
    private final JsonShape seen = new JsonShape(0);

    /** Takes a text of valid UTF-8 into account, or refuses it. */
    public void observe(byte[] text, int start, int end) {
        JsonCursor json = new JsonCursor(text, start, end);
        json.skipValue();
        json.restart(start, end);
        seen.observe(json, spelling);
    }

    /** The top-level schema that holds all that was observed. */
    public Schema schema() {
        return Schemas.asTopLevel(new InferredSchema(seen, spelling, TextOptions.DEFAULT_FIELDS).rows());
    }

    /** Reads a value of the {@link #schema}, and refuses any that would have led to another. */
    public ScalarParser parser() {
        InferredSchema inferred = new InferredSchema(seen, spelling, TextOptions.DEFAULT_FIELDS);
        JsonRules rules = new JsonRules(JsonRules.Dialect.INFERRED, inferred::parser, ReadLimits.DEFAULT.depth());
        return JsonValues.whole(JsonReaders.of(Schemas.asTopLevel(inferred.rows()), rules));
    }
}
