package dev.avroflow.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import dev.avroflow.text.Chunk;
import dev.avroflow.text.Chunks;
import dev.avroflow.value.Notation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a file says about the rest.
 *
 * @param names the header's, or as many empty ones as the first record has fields; none for an empty file
 * @param allQuoted whether every cell has quotes, which then say nothing about it
 * @param place the file and the header's line, for messages
 * @param doubt why the first line seems not to be the header, or null
 */
public record CsvHead(
        CsvOptions options,
        CsvSyntax syntax,
        Notation notation,
        List<String> names,
        boolean allQuoted,
        String place,
        @Nullable String doubt) {
    /** Excel names the delimiter so. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=([,;|\\t])\"?[\\r\\n]");

    /** Servers answer a link to a file with a page to sign in on, and call that a success. */
    private static final Pattern WEB_PAGE =
            Pattern.compile("(?i)\\s*(?:<\\?xml[^>]*>\\s*)?<(?:!doctype\\s+)?html[\\s>]");

    private static final int START_LENGTH = 256;

    /**
     * Reads up to the first record.
     *
     * @param numeric gives, for a header, the columns that a schema wants numbers from; null without a schema
     */
    public static CsvHead read(
            Chunks chunks, CsvOptions options, @Nullable Function<List<String>, IntPredicate> numeric)
            throws IOException {
        chunks.skipLines(options.skipLines());
        Bytes head = chunks.ahead();
        String start = new String(head.array(), 0, Math.min(head.length(), START_LENGTH), UTF_8);
        if (options.skipLines() < 0 && WEB_PAGE.matcher(start).lookingAt()) {
            throw new DataException(chunks.name() + ": this is a web page, not a table. If it comes from a link, check"
                    + " that the link leads to the file itself and needs no sign-in. Give --skip-lines 0 to read it"
                    + " all the same.");
        }
        Matcher declared = SEPARATOR_LINE.matcher(start);
        String delimiters = options.delimiters();
        if (declared.lookingAt()) {
            delimiters = delimiters.length() > 1 ? declared.group(1) : delimiters;
            chunks.skipLines(1);
        }
        List<Preview> previews = new ArrayList<>();
        for (int i = 0; i < delimiters.length(); i++) {
            previews.add(Preview.of(chunks.ahead(), chunks.isExhausted(), delimiters.charAt(i), options));
        }
        Preview best = best(previews, chunks);
        String doubt = options.guessesHeader() ? doubt(best, previews, chunks.lines()) : null;
        return header(chunks, options, best.syntax(), doubt, numeric);
    }

    public Nulls nulls() {
        return Nulls.of(options.nulls(), allQuoted);
    }

    /** The work to do on the chunks that follow. */
    <T> Chunks.Opened<T> opened(Chunks chunks, T work) {
        return new Chunks.Opened<>(chunks, syntax, work);
    }

    /** Ends the run for a fault of the header, or for the title that was taken for it. */
    public DataException fault(String problem) {
        return new DataException(place + ": " + (doubt != null ? doubt : problem));
    }

    private static Preview best(List<Preview> previews, Chunks chunks) {
        long most = previews.stream().mapToLong(Preview::agreement).max().orElseThrow();
        List<Preview> best =
                previews.stream().filter(preview -> preview.agreement() == most).toList();
        // Text is seldom written with tabs, so where they are expected and fit, they win.
        if (most > 0
                && best.size() > 1
                && best.get(0).syntax().delimiter() != '\t'
                && most == best.get(0).rows().size()) {
            throw new DataException(chunks.name() + ", line " + (chunks.lines() + 1) + ": both " + shown(best.get(0))
                    + " and " + shown(best.get(1)) + " could separate the fields. Say which with --delimiter.");
        }
        return best.get(0);
    }

    private static @Nullable String doubt(Preview best, List<Preview> previews, long linesBefore) {
        boolean convincing = 2 * best.agreement() > best.rows().size()
                && best.rows().stream()
                                .limit(2)
                                .map(Preview.Row::fields)
                                .distinct()
                                .count()
                        == 1;
        for (Preview preview : convincing ? List.of(best) : previews) {
            Optional<Preview.Row> header = preview.laterHeader();
            if (header.isPresent()) {
                long skipped = linesBefore + header.get().linesBefore();
                return "this looks like a title, not a header: line " + (skipped + 1) + " has "
                        + header.get().fields() + " fields separated by " + shown(preview) + ". Give --skip-lines "
                        + skipped + " to start there, or --skip-lines 0 to start here.";
            }
        }
        return null;
    }

    private static CsvHead header(
            Chunks chunks,
            CsvOptions options,
            CsvSyntax syntax,
            @Nullable String doubt,
            @Nullable Function<List<String>, IntPredicate> numeric)
            throws IOException {
        Notation notation = options.text().notation().withDecimalMark(options.decimalMark());
        for (Chunk chunk = chunks.next(syntax); chunk != null; chunk = chunks.next(syntax)) {
            CsvCursor csv = new CsvCursor(chunk.bytes(), 0, chunk.end(), syntax);
            boolean found = csv.next();
            while (found && csv.isBlank() && (options.header() || csv.position() < chunk.end())) {
                found = csv.next();
            }
            if (doubt != null && csv.unclosedQuote() >= 0) {
                throw chunk.damage(csv.recordStart(), doubt);
            }
            CsvRecords.requireClosedQuotes(csv, chunk);
            if (found) {
                Chunk rest = chunk.from(options.header() ? csv.position() : 0);
                chunks.giveBack(rest);
                List<String> names = names(csv, chunk, options);
                boolean eitherCustom = syntax.delimiter() == ';' && names.size() > 1;
                return new CsvHead(
                        options,
                        syntax,
                        options.decimalMark() == 0 && doubt == null
                                ? notation.withDecimalMark(DecimalMarks.of(
                                        rest, syntax, numeric == null ? null : numeric.apply(names), eitherCustom))
                                : notation,
                        names,
                        options.header() && csv.isQuoted(0) && Nulls.quotesAll(rest, syntax),
                        chunk.place(csv.recordStart()),
                        doubt == null && numeric == null && options.guessesHeader()
                                ? MissingHeader.doubt(names, SideRowCheck.below(csv, chunk, syntax), options)
                                : doubt);
            }
        }
        return new CsvHead(options, syntax, notation, List.of(), false, chunks.name(), null);
    }

    private static List<String> names(CsvCursor csv, Chunk chunk, CsvOptions options) {
        if (csv.count() > options.text().fields()) {
            throw chunk.damage(
                    csv.recordStart(),
                    "there are more than " + options.text().fields()
                            + " columns. Check the --delimiter, or raise --max-fields.");
        }
        if (!options.header()) {
            return Collections.nCopies(csv.count(), "");
        }
        ValueException fault = chunk.checkUtf8(csv.recordStart(), csv.recordEnd());
        fault = fault != null ? fault : csv.check(csv.count());
        if (fault != null) {
            throw chunk.damage(csv.recordStart(), fault.getMessage());
        }
        return IntStream.range(0, csv.count())
                .mapToObj(field -> csv.isQuoted(field)
                        ? csv.string(field)
                        : csv.string(field).strip())
                .toList();
    }

    private static String shown(Preview preview) {
        return preview.syntax().delimiter() == '\t'
                ? "tab"
                : "'" + preview.syntax().delimiter() + "'";
    }
}
