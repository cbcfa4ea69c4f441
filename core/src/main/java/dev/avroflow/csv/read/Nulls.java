package dev.avroflow.csv.read;

import dev.avroflow.bytes.NameTable;
import dev.avroflow.text.Chunk;
import dev.avroflow.value.Numeral;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which cells stand for null: bare ones that are empty, or that hold a word which the user named. Naming the
 * empty word makes {@code ""} null too.
 *
 * @param allQuoted whether the file quotes every cell, so that quotes cannot tell a word from null
 */
public record Nulls(@Nullable NameTable words, boolean allQuoted) {
    public static Nulls of(List<String> words, boolean allQuoted) {
        return new Nulls(
                words.isEmpty() && !allQuoted ? null : NameTable.of(words.isEmpty() ? List.of("") : words), allQuoted);
    }

    /** Whether the chunk's records have no bare cell, and quote even a number. */
    static boolean quotesAll(Chunk chunk, CsvSyntax syntax) {
        CsvCursor csv = new CsvCursor(chunk.bytes(), chunk.start(), chunk.end(), syntax);
        boolean number = false;
        while (csv.next()) {
            for (int field = 0; field < Math.min(csv.count(), CsvCursor.MOST_COLUMNS) && !csv.isBlank(); field++) {
                if (!csv.isQuoted(field)) {
                    return false;
                }
                number = number || Numeral.scan(csv.array(field), csv.start(field), csv.length(field)) != Numeral.OTHER;
            }
        }
        return number;
    }

    public boolean isNull(CsvCursor csv, int field) {
        int length = csv.length(field);
        boolean named = words != null && words.find(csv.array(field), csv.start(field), length) >= 0;
        return csv.isQuoted(field) ? named && (length == 0 || allQuoted) : named || length == 0;
    }
}
