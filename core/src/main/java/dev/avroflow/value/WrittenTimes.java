package dev.avroflow.value;

import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Kind;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as people write them, where the order of day and month is beyond doubt. */
final class WrittenTimes {
    private static final int MONTHS = 12;

    private static final List<Pattern> DATES = List.of(
            Pattern.compile("(?<year>\\d{4})([/.-])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)"),
            Pattern.compile("(?<day>\\d\\d?)\\.?[ -](?<month>\\p{Alpha}{3,9})\\.?[ -](?<year>\\d{4})"),
            Pattern.compile("(?<month>\\p{Alpha}{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})"));
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([/.-])(\\d\\d?)\\2(\\d{4})");
    private static final Pattern TIME = Pattern.compile(
            "(?i)(?<=^|[ T])(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)(?:[ \\u202f]?(?<half>[AP])M)?(?<zone> ?(?:Z|UTC|[+-][\\d:]{2,5}))?$");

    private WrittenTimes() {}

    /** The text in ISO 8601, which may still name no day or hour; or null if it has no known shape. */
    static @Nullable String iso(String text, Kind kind) {
        Matcher clock = TIME.matcher(text);
        boolean hasTime = clock.find();
        String time = hasTime ? time(clock) : "00:00";
        if (kind == Kind.TIME) {
            return hasTime && clock.start() == 0 ? time : null;
        }
        String date =
                date(hasTime ? text.substring(0, clock.start()).replaceFirst("(?:,? |T)$", "") : text, text, kind);
        if (date == null || time == null) {
            return null;
        }
        // Programs that have no type for dates write them with the time of midnight.
        return kind == Kind.DATE && time.matches("[0:.,]+") ? date : date + "T" + time;
    }

    private static @Nullable String time(Matcher clock) {
        int hour = Integer.parseInt(clock.group("hour"));
        String half = clock.group("half");
        if (half != null && (hour < 1 || hour > 12)) {
            return null;
        }
        return two(half == null ? hour : hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0))
                + clock.group("rest")
                + Objects.requireNonNullElse(clock.group("zone"), "");
    }

    private static @Nullable String date(String text, String whole, Kind kind) {
        for (Pattern pattern : DATES) {
            Matcher date = pattern.matcher(text);
            if (date.matches()) {
                return date.group("year") + "-" + two(month(date.group("month"))) + "-"
                        + two(Integer.parseInt(date.group("day")));
            }
        }
        Matcher date = YEAR_LAST.matcher(text);
        if (!date.matches()) {
            return null;
        }
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        if (first != second && Math.min(first, second) > 0 && Math.max(first, second) <= MONTHS) {
            String sign = date.group(2);
            String time = text.equals(whole) ? "" : whole.matches(".*:.*:.*") ? " H:mm:ss" : " H:mm";
            String dayFirst = "'d" + sign + "M" + sign + "yyyy" + time + "'";
            throw new ValueException(
                    whole,
                    "may have its day or its month first",
                    "Give " + (kind == Kind.DATE ? "--date-format " : "--timestamp-format ") + dayFirst + " or "
                            + dayFirst.replace("d" + sign + "M", "M" + sign + "d") + ".");
        }
        return date.group(4) + "-" + two(Math.min(first, second)) + "-" + two(Math.max(first, second));
    }

    /** From a number, or an English name or its start. Any other word gives 0. */
    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    private static String two(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
