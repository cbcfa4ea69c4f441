package dev.avroflow.csv.read;

import dev.avroflow.bytes.Words;
import dev.avroflow.error.ValueException;
import dev.avroflow.text.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for {@link SideRows} among the records of a chunk. Most are ruled out by a few of their bytes. */
final class SideRowCheck {
    private static final int LOWER_CASE = 0x20202020;
    private static final int SUM = 's' | 'u' << 8 | 'm' << 16;
    private static final int TOTA = 't' | 'o' << 8 | 't' << 16 | 'a' << 24;
    private static final int OTAL = 'o' | 't' << 8 | 'a' << 16 | 'l' << 24;
    private static final int SUBT = 's' | 'u' << 8 | 'b' << 16 | 't' << 24;
    private static final int GRAN = 'g' | 'r' << 8 | 'a' << 16 | 'n' << 24;
    private static final int GESA = 'g' | 'e' << 8 | 's' << 16 | 'a' << 24;
    private static final int ZWIS = 'z' | 'w' << 8 | 'i' << 16 | 's' << 24;

    private SideRowCheck() {}

    /** The refusal for the cursor's record, or null. */
    static @Nullable ValueException of(CsvCursor csv, Chunk chunk, CsvSyntax syntax, boolean isFirst) {
        if (isFirst) {
            return SideRows.hasNoNumber(cells(csv)) ? SideRows.units(cells(csv), below(csv, chunk, syntax)) : null;
        }
        int field = 0;
        while (field < csv.count() - 1 && csv.length(field) == 0) {
            field++;
        }
        return field < csv.count() - 1 && (isLabel(csv, field) || isLabel(csv, field + 1))
                ? SideRows.totals(cells(csv), isLast(csv, chunk))
                : null;
    }

    private static boolean isLabel(CsvCursor csv, int field) {
        byte[] text = csv.array(field);
        int end = csv.start(field) + csv.length(field);
        int start = CellReader.skipSpaces(text, csv.start(field), end);
        int head = Words.getInt(text, start) | LOWER_CASE;
        int tail = Words.getInt(text, Math.max(start, end - 4)) | LOWER_CASE;
        return (head == TOTA
                        || tail == OTAL
                        || head == SUBT
                        || head == GRAN
                        || head == GESA
                        || head == ZWIS
                        || (head & 0xffffff) == SUM)
                && SideRows.isLabel(csv.string(field));
    }

    static List<String> cells(CsvCursor csv) {
        return IntStream.range(0, Math.min(csv.count(), CsvCursor.MOST_COLUMNS))
                .mapToObj(csv::string)
                .toList();
    }

    /** The cells of the first records after the cursor's. */
    static List<List<String>> below(CsvCursor csv, Chunk chunk, CsvSyntax syntax) {
        CsvCursor later = new CsvCursor(chunk.bytes(), csv.position(), chunk.end(), syntax);
        List<List<String>> rows = new ArrayList<>();
        while (rows.size() < SideRows.ROWS_COMPARED && later.next()) {
            rows.add(cells(later));
        }
        return rows;
    }

    /** Whether only empty rows follow. */
    private static boolean isLast(CsvCursor csv, Chunk chunk) {
        byte[] text = chunk.bytes().array();
        int at = csv.position();
        while (at < chunk.end() && " \t\r\n,;|".indexOf(text[at]) >= 0) {
            at++;
        }
        return at == chunk.end() && chunk.last();
    }
}
