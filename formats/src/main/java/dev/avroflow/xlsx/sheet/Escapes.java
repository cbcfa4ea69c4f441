package dev.avroflow.xlsx.sheet;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text in a workbook, where {@code _x0007_} stands for a character that XML forbids. */
public final class Escapes {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    // An underscore counts even without its closing one, which the escape of the next character could supply.
    private static final Pattern SPECIAL =
            Pattern.compile("[<>&\"\\x00-\\x08\\x0b-\\x1f\\ufffe\\uffff]|_(?=x\\p{XDigit}{4})");

    private Escapes() {}

    /** The text as it stands in an XML element or attribute. */
    public static String toXml(String text) {
        return SPECIAL.matcher(text).replaceAll(found -> switch (found.group()) {
            case "<" -> "&lt;";
            case ">" -> "&gt;";
            case "&" -> "&amp;";
            case "\"" -> "&quot;";
            default ->
                "_x" + HexFormat.of().withUpperCase().toHexDigits(found.group().charAt(0)) + "_";
        });
    }

    /** Whether UTF-8 text is sure to stand in XML as it is. */
    public static boolean isPlain(byte[] text, int start, int end) {
        for (int i = start; i < end; i++) {
            int next = text[i] & 0xff;
            if (next < ' '
                    || next == '<'
                    || next == '>'
                    || next == '&'
                    || next == 0xef
                    || (next == '_' && text[i + 1] == 'x')) {
                return false;
            }
        }
        return true;
    }

    /** The text that an XML parser's result stands for. */
    public static String decode(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                String.valueOf((char) HexFormat.fromHexDigits(found.group(1)))));
    }
}
