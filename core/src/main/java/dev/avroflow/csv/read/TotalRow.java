package dev.avroflow.csv.read;

import dev.avroflow.error.ValueException;
import dev.avroflow.text.Chunk;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Recognises the sums below a spreadsheet's table, which as a record would count everything twice. */
final class TotalRow {
    private static final Pattern LABEL =
            Pattern.compile("(?i)((grand )?totals?|sum|(gesamt)?summe|gesamt|totaal|totale)\\s*:?");
    private static final Pattern AMOUNT = Pattern.compile("[^\\p{L}\\d]*\\d\\P{L}*");

    private TotalRow() {}

    /** The refusal for the cursor's record in a file's last chunk, or null if it is no row of totals. */
    static @Nullable ValueException check(CsvCursor csv, Chunk chunk) {
        if (!isLast(csv, chunk)) {
            return null;
        }
        List<String> cells = IntStream.range(0, csv.count())
                .mapToObj(field -> csv.string(field).strip())
                .filter(cell -> !cell.isEmpty())
                .toList();
        boolean totals = cells.size() > 1
                && LABEL.matcher(cells.get(0)).matches()
                && cells.stream().skip(1).allMatch(AMOUNT.asMatchPredicate())
                // In a full row, a word in lower case is more likely a program's key than a person's label.
                && (cells.size() < csv.count()
                        || Character.isUpperCase(cells.get(0).charAt(0)));
        return totals
                ? new ValueException(
                        cells.get(0),
                        "seems to label a row of totals, not a record",
                        "Remove the row, or give --schema to read it as a record.")
                : null;
    }

    /** Whether records came before this one, and only empty rows follow. */
    private static boolean isLast(CsvCursor csv, Chunk chunk) {
        if (csv.count() < 2 || csv.recordEnd() - csv.recordStart() < csv.count()) {
            return false;
        }
        byte[] text = chunk.bytes().array();
        int at = csv.position();
        while (at < chunk.end() && " \t\r\n,;|".indexOf(text[at]) >= 0) {
            at++;
        }
        return at == chunk.end() && !(chunk.first() && csv.recordStart() == chunk.start());
    }
}
