package dev.avroflow.text;

import dev.avroflow.bytes.Words;

/** Finds and counts line ends, a word at a time. LF, CRLF and a lone CR each end a line. */
public final class Lines {
    private static final long FEEDS = Words.repeat('\n');
    private static final long RETURNS = Words.repeat('\r');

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
        for (; end - at > 8; at += 8) {
            long word = Words.getLong(text, at);
            long returns = everyEqual(word, RETURNS);
            count += Long.bitCount(everyEqual(word, FEEDS));
            if (returns != 0) {
                count += Long.bitCount(returns & ~everyEqual(Words.getLong(text, at + 1), FEEDS));
            }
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
