package dev.avroflow.jdbc.dialect;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.ScalarText;

/** Scalars as the text that a column holds. Times keep all the digits of their unit, so that the text sorts as they do. */
public final class SortableText {
    private SortableText() {}

    public static ValueAction<Bytes> writer(ValueType type) {
        ValueAction<Bytes> usual = ScalarText.writer(type);
        if (!type.kind().isTemporal() || type.kind() == Kind.DATE) {
            return usual;
        }
        int zone = type.kind() == Kind.TIMESTAMP ? 1 : 0;
        return (out, vector, row) -> {
            usual.run(out, vector, row);
            out.setLength(out.length() - zone);
            int digits = 0;
            while (Character.isDigit(out.array()[out.length() - 1 - digits])) {
                digits++;
            }
            if (out.array()[out.length() - 1 - digits] != '.') {
                out.put('.');
                digits = 0;
            }
            for (; digits < type.scale(); digits++) {
                out.put('0');
            }
            if (zone > 0) {
                out.put('Z');
            }
        };
    }
}
