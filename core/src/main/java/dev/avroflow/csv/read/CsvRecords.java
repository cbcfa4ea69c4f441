package dev.avroflow.csv.read;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.error.ValueException;
import dev.avroflow.text.Chunk;
import dev.avroflow.text.ChunkRows;
import dev.avroflow.text.Chunks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Steps through the records of a chunk. A blank line is a record only where there is just one column. */
public final class CsvRecords {
    private static final Pattern NO_VALUE = Pattern.compile("(?i)#?n/?a|null|none|\\\\N|-");

    private final Chunk chunk;
    private final int columns;
    private final CsvCursor csv;
    private final CsvSyntax syntax;
    private final boolean isSheet;
    private final @Nullable RepeatedHeader header;
    private final boolean isUtf8;

    CsvRecords(Chunk chunk, CsvSyntax syntax, int columns, @Nullable CsvHead inferring) {
        this.isSheet = inferring != null && inferring.options().header();
        this.header = inferring != null && inferring.options().refusesSideRows()
                ? new RepeatedHeader(inferring.names())
                : null;
        this.syntax = syntax;
        this.chunk = chunk;
        this.columns = columns;
        csv = new CsvCursor(chunk.bytes(), chunk.start(), chunk.end(), syntax);
        isUtf8 = chunk.isUtf8();
    }

    /**
     * Reads each record that has so many columns into a row.
     *
     * @param inferring the file's head if types are inferred, so that no schema refuses a spreadsheet's other rows
     */
    public static ChunkRows.Parser parser(
            CsvSyntax syntax, int columns, @Nullable CsvHead inferring, ValueAction<CsvCursor> reader) {
        return (chunk, rows) -> {
            CsvRecords records = new CsvRecords(chunk, syntax, columns, inferring);
            while (records.next()) {
                records.read(reader, rows);
            }
        };
    }

    /** Opens files for reading. Those that start alike share a parser, which is then compiled only once. */
    public static Chunks.Opener<ChunkRows.Parser> opener(
            CsvOptions options,
            @Nullable Function<List<String>, IntPredicate> numeric,
            Function<CsvHead, ChunkRows.Parser> planner) {
        Map<List<Object>, ChunkRows.Parser> planned = new ConcurrentHashMap<>();
        return chunks -> {
            CsvHead head = CsvHead.read(chunks, options, numeric);
            List<Object> key = List.of(head.syntax(), head.notation(), head.names(), head.allQuoted());
            return head.opened(chunks, planned.computeIfAbsent(key, absent -> planner.apply(head)));
        };
    }

    static void requireClosedQuotes(CsvCursor csv, Chunk chunk) {
        if (csv.unclosedQuote() >= 0) {
            throw chunk.damage(
                    csv.unclosedQuote(),
                    "a quote opens here and is never closed. Close it, or give --no-quotes if quotes are ordinary characters.");
        }
    }

    boolean next() {
        while (csv.next()) {
            if (csv.count() == columns || !csv.isBlank()) {
                return true;
            }
        }
        requireClosedQuotes(csv, chunk);
        return false;
    }

    CsvCursor cursor() {
        return csv;
    }

    /** What is wrong with the record whatever its types, or null. */
    @Nullable
    ValueException check() {
        ValueException fault = isUtf8 ? null : chunk.checkUtf8(csv.recordStart(), csv.recordEnd());
        fault = fault != null ? fault : csv.check(columns);
        if (fault != null || header == null) {
            return fault;
        }
        // The chunk that holds the header has its records start later than its bytes, even after skipped lines.
        boolean isFirst = csv.recordStart() == chunk.start() && (chunk.start() > 0 || chunk.first());
        return header.isAt(csv)
                ? SideRows.repeatedHeader(SideRowCheck.cells(csv))
                : SideRowCheck.of(csv, chunk, syntax, isFirst);
    }

    /** Spreadsheets save an empty row as delimiters alone. */
    private boolean isEmptyRow() {
        return csv.recordEnd() - csv.recordStart() == columns - 1 && columns > 1;
    }

    private void read(ValueAction<CsvCursor> reader, ChunkRows rows) {
        int row = rows.nextRow();
        ValueException malformed = check();
        if (malformed != null) {
            rows.refuseMalformed(csv.recordStart(), csv.recordEnd(), malformed);
            return;
        }
        if (isSheet && isEmptyRow()) {
            rows.passOver(csv.recordStart());
            return;
        }
        try {
            reader.run(csv, rows.columns(), row);
            rows.add(csv.recordStart(), csv.recordEnd());
        } catch (ValueException refusal) {
            // An empty row is a record only if the schema has such records.
            if (isEmptyRow()) {
                rows.passOver(csv.recordStart());
            } else {
                rows.refuseMisfit(csv.recordStart(), csv.recordEnd(), withHint(refusal));
            }
        }
    }

    private static ValueException withHint(ValueException refusal) {
        String value = refusal.value();
        return value == null || !NO_VALUE.matcher(value).matches()
                ? refusal
                : new ValueException(
                                value,
                                "does not fit the field's type",
                                "If it stands for null, give --null '" + value + "'.")
                        .inField(refusal.path());
    }
}
