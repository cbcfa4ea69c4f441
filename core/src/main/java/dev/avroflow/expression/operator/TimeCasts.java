package dev.avroflow.expression.operator;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.batch.VectorFactory;
import dev.avroflow.convert.Converter;
import dev.avroflow.convert.Converters;
import dev.avroflow.convert.Rules;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.type.Types;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.Interval;
import dev.avroflow.value.JavaValues;
import dev.avroflow.value.Numbers;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;
import dev.avroflow.value.Times;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** The casts of dates and times that take UTC for granted. */
final class TimeCasts {
    static final int DATE_LENGTH = "2026-12-01".length();
    private static final Pattern AMOUNT =
            Pattern.compile("(?i)\\G\\s*(\\d{1,9})\\s*(year|month|week|day|hour|minute|second|millisecond)s?\\s*");

    private TimeCasts() {}

    /** Reads a timestamp that may lack its offset or its time of day, or a duration that may be in words. */
    static Converter fromText(ValueType target) {
        if (target.kind() == Kind.DURATION) {
            return (from, row, to, toRow) ->
                    JavaValues.set(target, to, toRow, interval(((BytesVector) from).getString(row)));
        }
        ScalarParser whole = ScalarParsers.of(target);
        ScalarParser local = ScalarParsers.of(ValueType.of(Types.temporal(Kind.LOCAL_TIMESTAMP, target.scale())));
        Converter day = through(ValueType.of(Types.STRING), Types.DATE, startOfDay(target));
        return (from, row, to, toRow) -> {
            BytesVector text = (BytesVector) from;
            if (text.length(row) == DATE_LENGTH) {
                day.convert(from, row, to, toRow);
            } else {
                (hasOffset(text, row) ? whole : local)
                        .parse(text.array(), text.start(row), text.length(row), to, toRow);
            }
        };
    }

    static Converter startOfDay(ValueType target) {
        return (from, row, to, toRow) -> {
            long days = ((LongVector) from).get(row);
            ((LongVector) to)
                    .set(
                            toRow,
                            Times.toUnits(target, days * Times.SECONDS_PER_DAY, 0, () -> LocalDate.ofEpochDay(days)));
        };
    }

    /** From a timestamp to its date, its time of day, or the other kind of timestamp. */
    static Converter inUtc(ValueType source, ValueType target) {
        long perDay = source.unitsPerSecond() * Times.SECONDS_PER_DAY;
        if (target.kind() == Kind.DATE) {
            return (from, row, to, toRow) -> ((LongVector) to)
                    .set(toRow, Numbers.checkRange(target, Math.floorDiv(((LongVector) from).get(row), perDay)));
        }
        return (from, row, to, toRow) -> {
            LocalDateTime time = Times.toLocalDateTime(source, ((LongVector) from).get(row));
            ((LongVector) to)
                    .set(
                            toRow,
                            target.kind() == Kind.TIME
                                    ? Times.toUnits(target, time.toLocalTime())
                                    : Times.toUnits(target, time));
        };
    }

    static Converter through(ValueType source, Schema middle, ValueType target) {
        return through(source, middle, Converters.between(middle, target.schema(), Rules.CAST));
    }

    private static Converter through(ValueType source, Schema middle, Converter second) {
        Converter first = Converters.between(source.value(), middle, Rules.CAST);
        VectorFactory between = VectorFactory.of(middle);
        return (from, row, to, toRow) -> {
            Vector value = between.create(1);
            first.convert(from, row, value, 0);
            second.convert(value, 0, to, toRow);
        };
    }

    private static boolean hasOffset(BytesVector text, int row) {
        byte[] bytes = text.array();
        for (int at = text.start(row) + text.length(row) - 1; at > text.start(row) + DATE_LENGTH; at--) {
            if (bytes[at] == ':' || bytes[at] == '.' || (bytes[at] >= '0' && bytes[at] <= '9')) {
                continue;
            }
            return bytes[at] != 'T' && bytes[at] != ' ';
        }
        return false;
    }

    private static Interval interval(String text) {
        if (text.regionMatches(true, 0, "P", 0, 1)) {
            return Interval.parse(text);
        }
        long months = 0;
        long days = 0;
        long millis = 0;
        int end = 0;
        for (Matcher part = AMOUNT.matcher(text); part.find(); end = part.end()) {
            long amount = Long.parseLong(part.group(1));
            switch (part.group(2).toLowerCase(Locale.ROOT)) {
                case "year" -> months += 12 * amount;
                case "month" -> months += amount;
                case "week" -> days += 7 * amount;
                case "day" -> days += amount;
                case "hour" -> millis += 3_600_000 * amount;
                case "minute" -> millis += 60_000 * amount;
                case "second" -> millis += 1_000 * amount;
                default -> millis += amount;
            }
        }
        if (end == 0 || end < text.length()) {
            throw new ValueException(
                    text, "is not a duration", "Write it as '1 day 2 hours' or 'P1DT2H', without a sign.");
        }
        return new Interval(months, days, millis);
    }
}
