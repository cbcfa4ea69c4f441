package dev.avroflow.xlsx.read;

import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.csv.read.CsvOptions;
import dev.avroflow.csv.read.MissingHeader;
import dev.avroflow.csv.read.SideRows;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The header and the records on one sheet of a file. */
public final class Table implements Closeable {
    private static final int PREVIEWED_ROWS = SideRows.ROWS_COMPARED;

    /**
     * Where the table is, and how it is to be read.
     *
     * @param cells those of CSV's options that a sheet has too
     * @param largestStrings the most bytes of shared strings to hold
     */
    public record Settings(
            Optional<Setting> sheet, Options cells, Optional<MergedCells.Reading> merged, int largestStrings) {}

    /** A workbook's name for messages, and its local copy: a zip file is read from its end. */
    record Copy(String name, Path path) {}

    private final Workbook book;
    private final String file;
    private final Settings settings;
    private final CsvOptions options;
    private final SheetCursor cursor;
    private final MergedCells merged = new MergedCells();
    private final Deque<SheetRow> previewed = new ArrayDeque<>();
    private final List<String> header = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final BitSet rowsSeen = new BitSet();
    private MergedCells.@Nullable Range doubtful;
    private @Nullable String headerDoubt;
    private int headerRow;
    private boolean begun;

    private Table(Workbook book, String file, Settings settings, CsvOptions options) throws IOException {
        this.book = book;
        this.file = file;
        this.settings = settings;
        this.options = options;
        if (settings.merged().equals(Optional.of(MergedCells.Reading.REPEAT))) {
            // A sheet lists its merged cells after its rows.
            try (SheetCursor first = book.sheet(settings.sheet(), merged::add)) {
                first.skipRows();
            }
        }
        this.cursor = book.sheet(settings.sheet(), this::noteMerged);
        preview(PREVIEWED_ROWS);
        if (settings.sheet().isEmpty()) {
            requireNoBetterSheet();
        }
        if (options.header() && !previewed.isEmpty()) {
            takeHeader(options.guessesHeader() && !book.isOurs());
        }
    }

    static Table open(Copy file, Settings settings, CsvOptions options) throws IOException {
        Workbook book = null;
        Table table = null;
        try {
            book = Workbook.open(file.path(), file.name(), settings.largestStrings());
            table = new Table(book, file.name(), settings, options);
            return table;
        } catch (IOException e) {
            throw damaged(file.name(), e);
        } finally {
            if (book != null && table == null) {
                book.close();
            }
        }
    }

    String file() {
        return file;
    }

    /** The file, the sheet and the header's row. */
    String place() {
        return file + ", sheet " + cursor.name() + ", row " + headerRow;
    }

    /** The name of each column from the first on, which may be empty. There are none without a header. */
    List<String> header() {
        return header;
    }

    /** The next record, or null after the last. If types are inferred, one of the {@link SideRows} has a refusal. */
    @Nullable
    SheetRow next(boolean inferred) {
        if (inferred && headerDoubt != null) {
            throw new DataException(place() + ": " + headerDoubt);
        }
        try {
            preview(2);
        } catch (IOException e) {
            throw damaged(file, e);
        }
        SheetRow stored = previewed.poll();
        if (stored == null) {
            requireNoDoubtfulMerge();
            return null;
        }
        SheetRow row = respelled(merged.repeatInto(stored));
        ValueException side = inferred && options.refusesSideRows() && !book.isOurs() ? sideRow(row) : null;
        begun = true;
        return side == null ? row : row.refused(side);
    }

    @Override
    public void close() throws IOException {
        try (book) {
            cursor.close();
        }
    }

    private void preview(int count) throws IOException {
        SheetRow row;
        while (previewed.size() < count && (row = cursor.next()) != null) {
            if (row.number() > options.skipLines()) {
                previewed.add(row);
                rowsSeen.set(row.number());
            }
        }
    }

    /** The row without the words for null, and with the decimal mark of its text in its numbers too. */
    private SheetRow respelled(SheetRow row) {
        if (options.nulls().isEmpty() && options.decimalMark() != ',') {
            return row;
        }
        return row.with(row.cells().stream()
                .filter(cell -> !options.nulls().contains(cell.text()))
                .map(cell -> options.decimalMark() == ',' ? cell.withDecimalComma() : cell)
                .toList());
    }

    private @Nullable ValueException sideRow(SheetRow row) {
        if (isHeader(row)) {
            return SideRows.repeatedHeader(names);
        }
        if (!begun) {
            return SideRows.hasNoNumber(texts(row))
                    ? SideRows.units(
                            texts(row), previewed.stream().map(this::texts).toList())
                    : null;
        }
        return row.cells().stream().limit(2).anyMatch(cell -> cell.isText() && SideRows.isLabel(cell.text()))
                ? SideRows.totals(texts(row), previewed.isEmpty())
                : null;
    }

    private boolean isHeader(SheetRow row) {
        return !names.isEmpty()
                && row.cells().stream()
                        .limit(2)
                        .anyMatch(cell -> cell.text().strip().equals(names.get(0)))
                && SideRows.isHeader(texts(row), names);
    }

    /** The text in each column that has a name. */
    private List<String> texts(SheetRow row) {
        Map<Integer, String> texts =
                row.cells().stream().collect(Collectors.toMap(SheetRow.Cell::column, SheetRow.Cell::text));
        return IntStream.range(0, header.size())
                .filter(column -> !header.get(column).isEmpty())
                .mapToObj(column -> texts.getOrDefault(column, ""))
                .toList();
    }

    private void noteMerged(MergedCells.Range range) {
        int covered = rowsSeen.nextSetBit(range.firstRow() + 1);
        if (doubtful == null
                && settings.merged().isEmpty()
                && rowsSeen.get(range.firstRow())
                && covered >= 0
                && covered <= range.lastRow()) {
            doubtful = range;
        }
    }

    private void requireNoDoubtfulMerge() {
        if (doubtful != null) {
            throw new DataException(file + ", sheet " + cursor.name() + ": the cells " + doubtful.name()
                    + " are merged over several records. Give --merged-cells repeat to give each of them the value,"
                    + " or --merged-cells first to leave the others empty.");
        }
    }

    /** A first sheet may be a cover with a few notes, or empty. */
    private void requireNoBetterSheet() throws IOException {
        long widest = previewed.stream().mapToLong(SheetRow::filled).max().orElse(0);
        for (String name : widest > 1 ? List.<String>of() : book.laterVisibleSheets()) {
            try (SheetCursor other = book.sheet(Optional.of(Setting.of(name, "sheet")), range -> {})) {
                SheetRow row;
                for (int i = 0; i < PREVIEWED_ROWS && (row = other.next()) != null; i++) {
                    if (row.filled() > widest) {
                        throw new DataException(file + ": its first sheet, " + cursor.name()
                                + ", seems to hold no table, but the sheet " + name
                                + " does. Say which to read with --sheet.");
                    }
                }
            }
        }
    }

    private void takeHeader(boolean guessed) {
        SheetRow first = previewed.remove();
        headerRow = first.number();
        for (SheetRow later : previewed) {
            boolean allText = later.cells().stream().allMatch(SheetRow.Cell::isText);
            if (guessed && allText && later.filled() >= 2 * first.filled()) {
                throw new DataException(place() + ": this looks like a title, not a header: row " + later.number()
                        + " has " + later.filled() + " cells of text. Give --skip-lines " + (later.number() - 1)
                        + " to start there, or --skip-lines 0 to start here.");
            }
        }
        header.addAll(Collections.nCopies(first.width(), ""));
        for (SheetRow.Cell cell : first.cells()) {
            if (cell.fault() != null) {
                throw new DataException(place() + ": " + cell.fault().getMessage());
            }
            header.set(cell.column(), book.isOurs() ? cell.text() : cell.text().strip());
        }
        header.stream().filter(name -> !name.isEmpty()).forEach(names::add);
        if (guessed) {
            headerDoubt = MissingHeader.doubt(
                    names, previewed.stream().map(this::texts).toList(), options);
        }
    }

    private static DataException damaged(String file, IOException cause) {
        return new DataException(
                file + " is not a sound xlsx workbook: "
                        + Objects.requireNonNullElse(cause.getMessage(), "it is cut short")
                        + ". Save it as .xlsx without a password, or get a sound copy.",
                cause);
    }
}
