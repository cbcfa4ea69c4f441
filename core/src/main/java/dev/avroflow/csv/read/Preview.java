package dev.avroflow.csv.read;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.text.Lines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The first records of a file, as one delimiter splits them.
 *
 * @param rows the records that are not blank
 */
record Preview(CsvSyntax syntax, List<Row> rows) {
    private static final int MOST_ROWS = 30;

    /**
     * One record.
     *
     * @param linesBefore counted from the start of the preview
     * @param filled how many of its fields are not empty
     */
    record Row(int linesBefore, int fields, int filled, boolean endsEmpty) {}

    /** The head is cut anywhere unless it is whole. */
    static Preview of(Bytes head, boolean whole, char delimiter, CsvOptions options) {
        CsvSyntax tight = new CsvSyntax(delimiter, options.quoting(), false);
        CsvSyntax syntax =
                options.header() && isSpaced(head, tight) ? new CsvSyntax(delimiter, options.quoting(), true) : tight;
        CsvCursor csv = new CsvCursor(head, 0, head.length(), syntax);
        List<Row> rows = new ArrayList<>();
        while (rows.size() < MOST_ROWS && csv.next() && (whole || rows.isEmpty() || csv.position() < head.length())) {
            if (!csv.isBlank()) {
                int fields = csv.check(csv.count()) == null ? Math.min(csv.count(), CsvCursor.MOST_COLUMNS) : 1;
                int filled = (int) IntStream.range(0, fields)
                        .filter(field -> csv.length(field) > 0)
                        .count();
                rows.add(new Row(
                        Lines.count(head.array(), 0, csv.recordStart()), fields, filled, csv.length(fields - 1) == 0));
            }
        }
        return new Preview(syntax, rows);
    }

    /** Whether the header is typed as {@code a, b, c}. */
    private static boolean isSpaced(Bytes head, CsvSyntax syntax) {
        CsvCursor csv = new CsvCursor(head, 0, head.length(), syntax);
        while (csv.next()) {
            if (!csv.isBlank()) {
                return csv.count() > 1
                        && IntStream.range(1, Math.min(csv.count(), CsvCursor.MOST_COLUMNS))
                                .allMatch(field -> !csv.isQuoted(field)
                                        && csv.string(field).startsWith(" "));
            }
        }
        return false;
    }

    /** How many records have as many fields as the first, if that has several. */
    long agreement() {
        return rows.isEmpty() || rows.get(0).fields() < 2
                ? 0
                : countWith(rows.get(0).fields());
    }

    /** The record that seems to be the header, if that is not the first. */
    Optional<Row> laterHeader() {
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        Row first = rows.get(0);
        // A spreadsheet pads its title with empty cells.
        boolean padded = first.endsEmpty() && 2 * first.filled() <= first.fields();
        return rows.stream()
                .skip(1)
                .filter(row -> row.fields() == first.fields()
                        ? padded && row.filled() == row.fields()
                        : row.fields() > first.fields()
                                && countWith(row.fields()) >= Math.max(2, countWith(first.fields()))
                                && 2 * countWith(row.fields()) >= rows.size() - rows.indexOf(row))
                .findFirst();
    }

    long countWith(int fields) {
        return rows.stream().filter(row -> row.fields() == fields).count();
    }
}
