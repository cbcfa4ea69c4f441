package dev.avroflow.json.read;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;
import dev.avroflow.text.Chunks;
import dev.avroflow.text.Cutter;
import dev.avroflow.text.Lines;
import java.io.IOException;

/** How the records of a JSON file follow each other, and where such a file can be cut. */
final class JsonLayout implements Cutter {
    enum Style {
        /** One on each line, so that a broken one spoils only its line. */
        LINES,
        /** One after another, over any lines. */
        VALUES,
        /** The items of an array. */
        ARRAY
    }

    private final Style style;
    private final boolean countsRecords;
    private final boolean resumesAtLines;
    private long records;
    private int depthAtCut;

    private JsonLayout(Style style, boolean countsRecords, boolean resumesAtLines) {
        this.resumesAtLines = resumesAtLines;
        this.style = style;
        this.countsRecords = countsRecords;
    }

    /**
     * Looks at the first value.
     *
     * @param lines whether a file whose first value fills a line is to be read line by line
     * @param arrays which arrays hold the records rather than being one
     */
    static JsonLayout of(Chunks chunks, boolean lines, TopArrays arrays) throws IOException {
        Bytes head = chunks.ahead();
        JsonCursor json = new JsonCursor(head.array(), 0, head.length());
        boolean isArray = json.peek() == '[';
        int lineEnd = Lines.find(head.array(), json.at, head.length(), '\n');
        boolean spread;
        boolean alone = true;
        try {
            json.check();
            spread = json.at > lineEnd;
            json.end = lineEnd;
            int next = json.peek();
            alone = next != '{' && next != '[';
        } catch (ValueException brokenOrCut) {
            // The head may end anywhere within a token.
            spread = lineEnd < json.at && !chunks.isExhausted() && head.length() - json.at < Bytes.SLACK;
        }
        if (isArray && (arrays == TopArrays.ALL || (arrays == TopArrays.SPREAD && spread))) {
            return new JsonLayout(Style.ARRAY, lineEnd >= head.length() - 1, false);
        }
        return new JsonLayout(lines && !spread && alone ? Style.LINES : Style.VALUES, false, !spread && alone);
    }

    /** Which top-level arrays are a list of records. */
    enum TopArrays {
        ALL,
        /** Those on several lines. */
        SPREAD,
        NONE
    }

    Style style() {
        return style;
    }

    @Override
    public boolean resumesAtLines() {
        return resumesAtLines;
    }

    @Override
    public long records() {
        return countsRecords ? records : -1;
    }

    @Override
    public int cut(byte[] text, int length) {
        int cut = style == Style.ARRAY ? 0 : lastLineStart(text, length);
        return cut > 0 || style == Style.LINES ? cut : byDepth(text, length);
    }

    // No string holds a line feed, and only at the top can an object follow another without a comma.
    private int lastLineStart(byte[] text, int length) {
        for (int at = length - 1; at > 1; at--) {
            if (text[at - 1] == '\n'
                    && (style == Style.LINES
                            || (text[at] == '{' && text[text[at - 2] == '\r' && at > 2 ? at - 3 : at - 2] == '}'))) {
                return at;
            }
        }
        return 0;
    }

    private int byDepth(byte[] text, int length) {
        int depth = depthAtCut;
        int cut = 0;
        int items = 0;
        int itemsCut = 0;
        boolean inArray = style == Style.ARRAY;
        for (int at = 0; at < length; at++) {
            byte next = text[at];
            if (next == '"') {
                at = closingQuote(text, at + 1, length);
            } else if ((next | ' ') == '{') {
                cut = !inArray && depth == 0 ? at : cut;
                depth++;
            } else if ((next | ' ') == '}') {
                items += --depth == 0 && at > 0 && text[at - 1] != '[' ? 1 : 0;
            } else if (inArray ? next == ',' && depth == 1 : depth == 0 && (next == ' ' || next == '\n')) {
                cut = at + 1;
                itemsCut = ++items;
            }
        }
        if (inArray && cut > 0) {
            depthAtCut = 1;
            records += itemsCut;
        }
        return cut;
    }

    private static int closingQuote(byte[] text, int start, int length) {
        int at = JsonGrammar.plainEnd(text, start, length);
        while (at < length && text[at] != '"') {
            at = JsonGrammar.plainEnd(text, at + (text[at] == '\\' ? 2 : 1), length);
        }
        return at;
    }
}
