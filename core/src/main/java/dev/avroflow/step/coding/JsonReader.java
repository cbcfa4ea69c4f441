package dev.avroflow.step.coding;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.bytes.Utf8;
import dev.avroflow.bytes.Words;
import dev.avroflow.schema.Schemas;
import dev.avroflow.value.ScalarParser;

/** Reads values that are one JSON text each. */
record JsonReader(Shape shape, ScalarParser parser) implements ValueReader {
    @Override
    public void read(Batch batch, int row, BytesVector values, Decoded into) {
        int start = textStart(values, row);
        int length = values.start(row) + values.length(row) - start;
        boolean wrapped = Schemas.isWrapper(shape.rows());
        into.add(
                shape,
                (vector, slot) -> parser.parse(
                        values.array(), start, length, wrapped ? ((RecordVector) vector).field(0) : vector, slot));
    }

    /** Where a value's text starts, after any byte order mark. It is refused unless it is UTF-8. */
    static int textStart(BytesVector values, int row) {
        byte[] bytes = values.array();
        int start = values.start(row);
        int length = values.length(row);
        if (!Utf8.isValid(bytes, start, length)) {
            throw Utf8.invalid(bytes, start, length);
        }
        return length >= 3 && (Words.getInt(bytes, start) & 0xffffff) == 0xbfbbef ? start + 3 : start;
    }
}
