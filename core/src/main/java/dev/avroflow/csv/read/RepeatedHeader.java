package dev.avroflow.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the header among the records, where joined files leave it. One cell rules out nearly all of them. */
final class RepeatedHeader {
    private final List<String> names;
    private final int column;
    private final byte[] name;

    RepeatedHeader(List<String> names) {
        this.names = names;
        // Not the first cell, which may start with a later file's byte-order mark.
        column = IntStream.range(1, names.size())
                .boxed()
                .max(Comparator.comparingInt(at -> names.get(at).length()))
                .orElse(0);
        name = column == 0 ? new byte[0] : names.get(column).strip().getBytes(UTF_8);
    }

    /** Whether the cursor's record, which has a cell for each name, is the header. */
    boolean isAt(CsvCursor csv) {
        if (name.length == 0 || csv.length(column) < name.length) {
            return false;
        }
        byte[] text = csv.array(column);
        int end = csv.start(column) + csv.length(column);
        int start = CellReader.skipSpaces(text, csv.start(column), end);
        return text[start] == name[0]
                && Arrays.equals(text, start, Math.min(end, start + name.length), name, 0, name.length)
                && SideRows.isHeader(SideRowCheck.cells(csv), names);
    }
}
