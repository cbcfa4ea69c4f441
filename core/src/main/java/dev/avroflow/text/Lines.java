package dev.avroflow.text;

import dev.avroflow.bytes.Words;

/** Finds and counts line ends, a word at a time. LF, CRLF and a lone CR each end a line. */
public final class Lines {
    private static final long FEEDS = Words.repeat('\n');
    private static final long RETURNS = Words.repeat('\r');

    private static final long EVEN_BYTES = 0x00ff00ff00ff00ffL;
    private static final int MOST_IN_A_BYTE = 255;

    private Lines() {}

    /** The position of the first such byte, or {@code end} if there is none. */
    public static int find(byte[] text, int start, int end, char wanted) {
        long repeated = Words.repeat(wanted);
        for (int at = start; at < end; at += 8) {
            long flags = Words.flagEqual(Words.getLong(text, at), repeated);
            if (flags != 0) {
                return Math.min(end, at + Words.firstFlagged(flags));
            }
        }
        return end;
    }

    public static boolean isBreak(byte character) {
        return character == '\n' || character == '\r';
    }

    /** The position after the line end that starts at the position. */
    public static int afterBreak(byte[] text, int at, int end) {
        return text[at] == '\r' && at + 1 < end && text[at + 1] == '\n' ? at + 2 : at + 1;
    }

    /** The number of line ends in a range that does not end between CR and LF. */
    public static int count(byte[] text, int start, int end) {
        int count = 0;
        int at = start;
        while (end - at > 8) {
            // Each byte of the sum counts for its place in the words, so few enough are added for it not to overflow.
            int words = Math.min(MOST_IN_A_BYTE, (end - at - 1) / 8);
            long sum = 0;
            for (int i = 0; i < words; i++) {
                long word = Words.getLong(text, at + 8 * i);
                long breaks = everyEqual(word, FEEDS);
                if (Words.flagEqual(word, RETURNS) != 0) {
                    breaks |= everyEqual(word, RETURNS) & ~everyEqual(Words.getLong(text, at + 8 * i + 1), FEEDS);
                }
                sum += breaks >>> 7;
            }
            long pairs = (sum & EVEN_BYTES) + ((sum >>> 8) & EVEN_BYTES);
            count += (int) ((pairs * 0x0001000100010001L) >>> 48);
            at += 8 * words;
        }
        for (; at < end; at++) {
            count += isBreak(text[at]) && afterBreak(text, at, end) == at + 1 ? 1 : 0;
        }
        return count;
    }

    private static long everyEqual(long word, long repeated) {
        long difference = word ^ repeated;
        return ~(((difference & ~Words.HIGH_BITS) + ~Words.HIGH_BITS) | difference) & Words.HIGH_BITS;
    }
}
