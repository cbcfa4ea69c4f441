package dev.avroflow.value;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import java.time.LocalDate;

/** Writes dates and times in ISO 8601, with seconds always and their fraction in as few groups of three as it needs. */
public final class TimeText {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** Counting from 1 March of the year 0 puts each leap day at the end of its year. */
    private static final int DAYS_FROM_MARCH_OF_0 = 719_468;

    private static final int DAYS_IN_400_YEARS = 146_097;
    private static final int DAYS_IN_4_YEARS = 1_461;

    private TimeText() {}

    public static void writeDate(Bytes out, long days) {
        if (days < FIRST_DAY || days > LAST_DAY) {
            out.put(LocalDate.ofEpochDay(days).toString());
            return;
        }
        int quarterDays = 4 * ((int) days + DAYS_FROM_MARCH_OF_0) + 3;
        int century = quarterDays / DAYS_IN_400_YEARS;
        int inCentury = (quarterDays - century * DAYS_IN_400_YEARS) | 3;
        int year = inCentury / DAYS_IN_4_YEARS;
        int dayOfYear = (inCentury - year * DAYS_IN_4_YEARS) >> 2;
        int fromMarch = (5 * dayOfYear + 2) / 153;
        int day = dayOfYear - (153 * fromMarch + 2) / 5 + 1;
        int nextYear = (9 - fromMarch) >>> 31;
        long digits =
                Digits.eight((100 * century + year + nextYear) * 10_000 + (fromMarch + 3 - 12 * nextYear) * 100 + day);

        byte[] into = out.reserve(10);
        int at = out.length();
        Words.putLong(into, at, (digits & 0xffffffffL) | ((digits & 0xffff00000000L) << 8) | 0x2d00002d00000000L);
        Words.putInt(into, at + 8, (int) (digits >>> 48));
        out.setLength(at + 10);
    }

    /** Writes a count, in the given units, that lies within a day. */
    public static void writeTime(Bytes out, long units, long unitsPerSecond) {
        int seconds = (int) (units / unitsPerSecond);
        int nanos = (int) ((units - seconds * unitsPerSecond) * (1_000_000_000 / unitsPerSecond));
        int minutes = seconds / 60;
        int hours = minutes / 60;
        long digits = Digits.eight(hours * 1_000_000 + (minutes - hours * 60) * 1_000 + (seconds - minutes * 60));

        byte[] into = out.reserve(18);
        int at = out.length();
        // Turns the zeros between the three numbers into colons.
        Words.putLong(into, at, digits | 0x00000a00000a0000L);
        at += 8;
        if (nanos != 0) {
            into[at] = '.';
            Digits.putPadded(into, at + 1, nanos, 9);
            at += nanos % 1_000_000 == 0 ? 4 : nanos % 1_000 == 0 ? 7 : 10;
        }
        out.setLength(at);
    }

    /** Writes a date, a T and a time, without a zone. */
    public static void writeDateTime(Bytes out, long units, long unitsPerSecond) {
        long perDay = unitsPerSecond * Times.SECONDS_PER_DAY;
        long days = Math.floorDiv(units, perDay);
        writeDate(out, days);
        writeTime(out.put('T'), units - days * perDay, unitsPerSecond);
    }
}
