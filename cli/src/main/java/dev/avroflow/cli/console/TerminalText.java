package dev.avroflow.cli.console;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** Text from data, made safe to show and measured in a terminal's columns. */
public final class TerminalText {
    private TerminalText() {}

    /** The text with control characters spelled out, so that data cannot steer the terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints().forEach(c -> {
            boolean reordering = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default ->
                    safe.append(
                            Character.isISOControl(c) || reordering
                                    ? "\\u" + HexFormat.of().toHexDigits((char) c)
                                    : Character.toString(c));
            }
        });
        return safe.toString();
    }

    /** As {@link #printable}, but line ends stay. */
    public static String printableLines(String text) {
        return Arrays.stream(text.split("\n", -1)).map(TerminalText::printable).collect(Collectors.joining("\n"));
    }

    /** A count with its noun: "1 record", "5,000 records". */
    public static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** A count with commas between its thousands. */
    static String grouped(long number) {
        // String.format would load the locale's data, which delays a short run.
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    public static int width(String text) {
        return text.codePoints().map(TerminalText::width).sum();
    }

    /** The text cut to a width, with an ellipsis if anything is lost. */
    public static String cut(String text, int width) {
        if (width(text) <= width) {
            return text;
        }
        int used = 0;
        int end = 0;
        while (used + width(text.codePointAt(end)) < width) {
            used += width(text.codePointAt(end));
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end) + "…";
    }

    private static int width(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = (c >= 0x1100 && c <= 0x115f)
                || (c >= 0x2e80 && c <= 0xa4cf)
                || (c >= 0xac00 && c <= 0xd7a3)
                || (c >= 0xf900 && c <= 0xfaff)
                || (c >= 0xff00 && c <= 0xff60)
                || (c >= 0x1f300 && c <= 0x1faff)
                || (c >= 0x20000 && c <= 0x3fffd);
        return wide ? 2 : 1;
    }
}
