package dev.avroflow.xlsx.read;

import dev.avroflow.xlsx.sheet.Grid;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cells that are merged over several rows. Only the first holds the value, which may or may not be meant for all. */
public final class MergedCells {
    /** Which rows get the value. */
    public enum Reading {
        FIRST,
        REPEAT
    }

    /** The first column of merged cells, and their rows. */
    record Range(String name, int column, int firstRow, int lastRow) {
        private static final Pattern CORNERS = Pattern.compile("[A-Z]{1,3}(\\d{1,7}):[A-Z]{1,3}(\\d{1,7})");

        /** Empty unless the reference, such as A2:B5, covers several rows. */
        static Optional<Range> of(String reference) {
            Matcher corners = CORNERS.matcher(reference);
            return Optional.of(corners)
                    .filter(Matcher::matches)
                    .map(found -> new Range(
                            reference,
                            Grid.columnOf(reference),
                            Integer.parseInt(found.group(1)),
                            Integer.parseInt(found.group(2))))
                    .filter(range -> range.firstRow() < range.lastRow());
        }
    }

    private record Open(SheetRow.Cell cell, int lastRow) {}

    private final Map<Long, Integer> lastRows = new HashMap<>();
    private final Map<Integer, Open> open = new HashMap<>();

    void add(Range range) throws IOException {
        lastRows.put(key(range.firstRow(), range.column()), range.lastRow());
        if (lastRows.size() > Grid.MOST_ROWS) {
            throw new IOException("it has more than " + Grid.MOST_ROWS + " merged ranges");
        }
    }

    /** The row with the values of the ranges that reach down into it. Rows must come in their order. */
    SheetRow repeatInto(SheetRow row) {
        if (lastRows.isEmpty()) {
            return row;
        }
        open.values().removeIf(range -> range.lastRow() < row.number());
        Map<Integer, SheetRow.Cell> cells = new TreeMap<>();
        row.cells().forEach(cell -> cells.put(cell.column(), cell));
        open.forEach((column, range) -> cells.putIfAbsent(column, range.cell()));
        for (SheetRow.Cell cell : row.cells()) {
            Integer lastRow = lastRows.get(key(row.number(), cell.column()));
            if (lastRow != null) {
                open.put(cell.column(), new Open(cell, lastRow));
            }
        }
        return row.with(List.copyOf(cells.values()));
    }

    private static long key(int row, int column) {
        return (long) row << Integer.SIZE | column;
    }
}
