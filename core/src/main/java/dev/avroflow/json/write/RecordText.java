package dev.avroflow.json.write;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;
import java.util.IdentityHashMap;
import org.apache.avro.Schema;

/** Writes records as they came in, for the rejects. It serves one thread. */
public final class RecordText {
    private final IdentityHashMap<Schema, ValueAction<Bytes>> plain = new IdentityHashMap<>();
    private final IdentityHashMap<Schema, ValueAction<Bytes>> tagged = new IdentityHashMap<>();

    /** Appends the source's own text, or else plain JSON, or else Avro's JSON, which holds any value. */
    public void write(Bytes out, Batch asRead, int row) {
        String text = asRead.origin().text(row);
        if (text != null) {
            out.put(text);
            return;
        }
        int start = out.length();
        try {
            plain.computeIfAbsent(asRead.schema(), JsonWriters::plain).run(out, asRead.columns(), row);
        } catch (ValueException notPlain) {
            out.setLength(start);
            tagged.computeIfAbsent(asRead.schema(), JsonWriters::tagged).run(out, asRead.columns(), row);
        }
    }
}
