package dev.avroflow.xlsx.read;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;
import dev.avroflow.value.TimeText;
import dev.avroflow.xlsx.sheet.Serials;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a cell's format makes of its number: that alone tells a date from an amount. */
enum NumberFormat {
    NUMBER,
    DATE,
    TIME,
    TIMESTAMP,

    /** Hours, minutes or seconds that run past a day. */
    ELAPSED;

    private static final int MILLI_DIGITS = 3;
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*+\"|[\\\\_*].|general|e[+-]");
    private static final Pattern ELAPSED_UNIT = Pattern.compile("\\[(?:h++|m++|s++)]");
    private static final Pattern BRACKETS = Pattern.compile("\\[[^]\\[]*+]");

    /** A format that workbooks use without spelling it out, those of East Asia and Thailand included. */
    static NumberFormat builtIn(int id) {
        return switch (id) {
            case 14,
                    15,
                    16,
                    17,
                    27,
                    28,
                    29,
                    30,
                    31,
                    34,
                    35,
                    36,
                    50,
                    51,
                    52,
                    53,
                    54,
                    55,
                    56,
                    57,
                    58,
                    71,
                    72,
                    73,
                    74,
                    81 -> DATE;
            case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> TIME;
            case 22, 77 -> TIMESTAMP;
            case 46, 79 -> ELAPSED;
            default -> NUMBER;
        };
    }

    static NumberFormat of(String code) {
        String bare = LITERALS.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
        if (ELAPSED_UNIT.matcher(bare).find()) {
            return ELAPSED;
        }
        String letters = BRACKETS.matcher(bare).replaceAll("");
        boolean time = letters.contains("h") || letters.contains("s");
        boolean date = letters.contains("y") || letters.contains("d") || (letters.contains("m") && !time);
        return date ? (time ? TIMESTAMP : DATE) : time ? TIME : NUMBER;
    }

    /** The number in ISO 8601 if it stands for a time, with every part that it has even where the format hides it. */
    String spell(double number, boolean from1904) {
        long millis = Math.round(number * Serials.MILLIS_PER_DAY);
        long days = Math.floorDiv(millis, Serials.MILLIS_PER_DAY);
        long ofDay = millis - days * Serials.MILLIS_PER_DAY;
        Bytes text = new Bytes();
        if (days == 0 && (this == TIME || this == ELAPSED || !from1904) && this != DATE) {
            TimeText.writeTime(text, ofDay, MILLI_DIGITS);
            return text.toString();
        }
        if (this == ELAPSED) {
            return Duration.ofMillis(millis).toString();
        }
        long day =
                days + (from1904 ? Serials.ZERO_OF_1904 : Serials.ZERO_OF_1900 + (days < Serials.INVENTED_DAY ? 1 : 0));
        if (day > Serials.LAST_DAY || days < 0 || (!from1904 && (days == 0 || days == Serials.INVENTED_DAY))) {
            throw new ValueException(
                    number,
                    "is formatted as a date, but stands for no day of the calendar",
                    "Mend the cell, or format it as a number.");
        }
        if (this == DATE && ofDay == 0) {
            TimeText.writeDate(text, day);
        } else {
            TimeText.writeDateTime(text, day * Serials.MILLIS_PER_DAY + ofDay, MILLI_DIGITS);
        }
        return text.toString();
    }
}
