package dev.avroflow.csv.read;

import dev.avroflow.bytes.NameTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells which cells stand for null: bare ones that are empty, or that hold a word which the user named. Naming the empty word makes {@code ""} null too. */
public record Nulls(@Nullable NameTable words) {
    public static Nulls of(List<String> words) {
        return new Nulls(words.isEmpty() ? null : NameTable.of(words));
    }

    public boolean isNull(CsvCursor csv, int field) {
        int length = csv.length(field);
        boolean named = words != null && words.find(csv.array(field), csv.start(field), length) >= 0;
        return csv.isQuoted(field) ? named && length == 0 : named || length == 0;
    }
}
