package dev.avroflow.value;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import java.time.LocalDate;

/** Writes dates and times in ISO 8601, with seconds always and their fraction in as few groups of three as it needs. */
public final class TimeText {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** The dates from 1970 to 2059, each worked out when it is first met. Threads that race store the same number. */
    private static final int[] RECENT_DATES = new int[1 << 15];

    private TimeText() {}

    public static void writeDate(Bytes out, long days) {
        if (days < FIRST_DAY || days > LAST_DAY) {
            out.put(LocalDate.ofEpochDay(days).toString());
            return;
        }
        long digits = Digits.eight(days >>> 15 == 0 ? recentDate((int) days) : date((int) days));
        byte[] into = out.reserve(10);
        int at = out.length();
        Words.putLong(into, at, (digits & 0xffffffffL) | ((digits & 0xffff00000000L) << 8) | 0x2d00002d00000000L);
        Words.putInt(into, at + 8, (int) (digits >>> 48));
        out.setLength(at + 10);
    }

    /** Writes a count that lies within a day, in units of 10 to the minus {@code scale} seconds. */
    public static void writeTime(Bytes out, long units, int scale) {
        int seconds = (int) toSeconds(units, scale);
        writeTime(out, seconds, (int) (units - seconds * Digits.powerOfTen(scale)), scale);
    }

    /** Writes a date, a T and a time, without a zone. */
    public static void writeDateTime(Bytes out, long units, int scale) {
        long seconds = toSeconds(units, scale);
        long days = Math.floorDiv(seconds, (long) Times.SECONDS_PER_DAY);
        writeDate(out, days);
        writeTime(
                out.put('T'),
                (int) (seconds - days * Times.SECONDS_PER_DAY),
                (int) (units - seconds * Digits.powerOfTen(scale)),
                scale);
    }

    // Spelled out so that each division is by a constant, which the JIT turns into a multiplication.
    private static long toSeconds(long units, int scale) {
        return switch (scale) {
            case 3 -> Math.floorDiv(units, 1_000L);
            case 6 -> Math.floorDiv(units, 1_000_000L);
            default -> Math.floorDiv(units, 1_000_000_000L);
        };
    }

    private static void writeTime(Bytes out, int seconds, int fraction, int scale) {
        int minutes = seconds / 60;
        int hours = seconds / 3600;
        long digits = Digits.eight(hours * 1_000_000 + (minutes - hours * 60) * 1_000 + (seconds - minutes * 60));
        byte[] into = out.reserve(18);
        int at = out.length();
        // Turns the zeros between the three numbers into colons.
        Words.putLong(into, at, digits | 0x00000a00000a0000L);
        at += 8;
        if (fraction != 0) {
            into[at] = '.';
            at = Digits.putPadded(into, at + 1, fraction, scale);
            for (int rest = fraction; rest % 1_000 == 0; rest /= 1_000) {
                at -= 3;
            }
        }
        out.setLength(at);
    }

    private static int recentDate(int days) {
        int date = RECENT_DATES[days];
        if (date == 0) {
            date = date(days);
            RECENT_DATES[days] = date;
        }
        return date;
    }

    /** The date as the number yyyymmdd. */
    private static int date(int days) {
        LocalDate date = LocalDate.ofEpochDay(days);
        return date.getYear() * 10_000 + date.getMonthValue() * 100 + date.getDayOfMonth();
    }
}
