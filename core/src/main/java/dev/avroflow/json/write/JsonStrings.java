package dev.avroflow.json.write;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Writes JSON strings from UTF-8, a word at a time. */
public final class JsonStrings {

    private static final long BACKSLASHES = Words.repeat('\\');

    private JsonStrings() {}

    public static String quote(String text) {
        Bytes bytes = new Bytes().put(text);
        Bytes out = new Bytes();
        write(out, bytes.array(), 0, bytes.length());
        return out.toString();
    }

    static void write(Bytes out, BytesVector vector, int row) {
        write(out, vector.array(), vector.start(row), vector.length(row));
    }

    /** Writes bytes as the characters U+0000 to U+00FF, as Avro's encoding does. */
    static void writeLatin1(Bytes out, BytesVector vector, int row) {
        byte[] bytes = vector.array();
        out.put('"');
        for (int i = vector.start(row), end = i + vector.length(row); i < end; i++) {
            long spelling = Latin1.SPELLINGS[bytes[i] & 0xff];
            Words.putLong(out.reserve(8), out.length(), spelling);
            out.setLength(out.length() + (int) (spelling >>> 56));
        }
        out.put('"');
    }

    private static void write(Bytes out, byte[] text, int start, int length) {
        byte[] into = out.reserve(length + 2);
        int at = out.length();
        into[at++] = '"';
        int done = 0;
        int plain;
        do {
            // Two words at a time: most text then takes one turn, which leaves no branch to mispredict.
            long first = Words.getLong(text, start + done);
            long second = Words.getLong(text, start + done + 8);
            Words.putLong(into, at + done, first);
            Words.putLong(into, at + done + 8, second);
            plain = Words.firstFlagged(special(first), special(second));
            done += plain;
        } while (done < length && plain == 16);
        if (done < length) {
            out.setLength(at + done);
            writeEscaped(out, text, start + done, start + length);
        } else {
            into[at + length] = '"';
            out.setLength(at + length + 1);
        }
    }

    /** Flipping one bit moves the quote to just after the control characters, so that one test finds both. */
    private static long special(long word) {
        return Words.flagBelow(word ^ Words.repeat('"' ^ ' '), ' ' + 1) | Words.flagEqual(word, BACKSLASHES);
    }

    private static void writeEscaped(Bytes out, byte[] text, int start, int end) {
        int from = start;
        while (from < end) {
            long word = Words.getLong(text, from);
            int plain = Math.min(Words.firstFlagged(special(word)), end - from);
            Words.putLong(out.reserve(8), out.length(), word);
            out.setLength(out.length() + plain);
            from += plain;
            if (plain < 8 && from < end) {
                escape(out.put('\\'), text[from++]);
            }
        }
        out.put('"');
    }

    private static void escape(Bytes out, byte special) {
        switch (special) {
            case '"', '\\' -> out.put(special);
            case '\n' -> out.put('n');
            case '\r' -> out.put('r');
            case '\t' -> out.put('t');
            case '\b' -> out.put('b');
            case '\f' -> out.put('f');
            default -> out.put("u00").put(HexFormat.of().withUpperCase().toHexDigits(special));
        }
    }

    /** Each byte's text in a word, with its length in the top byte. It is made only once bytes are written. */
    private static final class Latin1 {
        static final long[] SPELLINGS =
                IntStream.range(0, 256).mapToLong(Latin1::spell).toArray();

        private static long spell(int character) {
            Bytes quoted = new Bytes().put(quote(Character.toString(character)));
            int length = quoted.length() - 2;
            return (Words.getLong(quoted.array(), 1) & Words.firstBytes(length)) | ((long) length << 56);
        }
    }
}
