package dev.avroflow.csv.read;

import dev.avroflow.text.Cutter;
import dev.avroflow.text.Lines;

/**
 * How fields are separated. A quote counts only at the start of a field, so 5" stays as it is.
 *
 * @param quoting whether a field may be quoted at all
 * @param spaced whether a space after the delimiter belongs to it
 */
public record CsvSyntax(char delimiter, boolean quoting, boolean spaced) implements Cutter {
    @Override
    public int cut(byte[] text, int length) {
        // A last CR may be half of a line end.
        int end = text[length - 1] == '\r' ? length - 1 : length;
        int cut = 0;
        for (int at = 0; at < end; ) {
            int quote = quoting ? Lines.find(text, at, end, '"') : end;
            for (int back = quote; back > Math.max(at, cut); back--) {
                if (Lines.isBreak(text[back - 1])) {
                    cut = back;
                }
            }
            boolean opens = quote == 0
                    || text[quote - 1] == delimiter
                    || Lines.isBreak(text[quote - 1])
                    || (spaced && quote > 1 && text[quote - 1] == ' ' && text[quote - 2] == delimiter);
            at = (opens && quote < end ? closingQuote(text, quote + 1, end) : quote) + 1;
        }
        return cut;
    }

    private static int closingQuote(byte[] text, int start, int end) {
        int quote = Lines.find(text, start, end, '"');
        while (quote + 1 < end && text[quote + 1] == '"') {
            quote = Lines.find(text, quote + 2, end, '"');
        }
        return quote;
    }
}
