package dev.avroflow.xlsx.read;

import dev.avroflow.config.Setting;
import dev.avroflow.error.AvroflowException;
import dev.avroflow.error.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The header and the records on one sheet of a file. */
public final class Table implements Closeable {
    private static final int PREVIEWED_ROWS = 20;

    /**
     * Where the table is.
     *
     * @param skippedRows how many rows come before it, or -1 if that was not said
     * @param largestStrings the most bytes of shared strings to hold
     */
    public record Settings(Optional<Setting> sheet, boolean header, long skippedRows, int largestStrings) {}

    /** A workbook's name for messages, and its local copy: a zip file is read from its end. */
    record Copy(String name, Path path) {}

    private final Workbook book;
    private final SheetCursor cursor;
    private final String file;
    private final Deque<SheetRow> previewed = new ArrayDeque<>();
    private final List<String> header = new ArrayList<>();
    private int headerRow;

    private Table(Workbook book, String file, Settings settings) throws IOException {
        this.book = book;
        this.file = file;
        this.cursor = book.sheet(settings.sheet());
        for (SheetRow row = cursor.next();
                row != null;
                row = previewed.size() < PREVIEWED_ROWS ? cursor.next() : null) {
            if (row.number() > settings.skippedRows()) {
                previewed.add(row);
            }
        }
        if (settings.header() && !previewed.isEmpty()) {
            takeHeader(settings.skippedRows() < 0);
        }
    }

    static Table open(Copy file, Settings settings) throws IOException {
        Workbook book = null;
        try {
            book = Workbook.open(file.path(), file.name(), settings.largestStrings());
            return new Table(book, file.name(), settings);
        } catch (IOException | RuntimeException e) {
            if (book != null) {
                book.close();
            }
            if (e instanceof AvroflowException known) {
                throw known;
            }
            throw damaged(file.name(), e);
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

    /** The next record, or null after the last. */
    @Nullable
    SheetRow next() {
        try {
            return previewed.isEmpty() ? cursor.next() : previewed.remove();
        } catch (IOException e) {
            throw damaged(file, e);
        }
    }

    @Override
    public void close() throws IOException {
        try (book) {
            cursor.close();
        }
    }

    private void takeHeader(boolean mayBeTitle) {
        SheetRow first = previewed.remove();
        headerRow = first.number();
        for (SheetRow later : previewed) {
            boolean allText = later.cells().stream().allMatch(SheetRow.Cell::isText);
            if (mayBeTitle && !book.isOurs() && allText && later.filled() >= 2 * first.filled()) {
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
    }

    private static DataException damaged(String file, Exception cause) {
        return new DataException(
                file + " is not a sound xlsx workbook: " + cause.getMessage()
                        + ". Save it as .xlsx without a password, or get a sound copy.",
                cause);
    }
}
