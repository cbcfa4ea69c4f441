package dev.avroflow.xlsx.sheet;

import java.time.LocalDate;

/** Dates and times as a cell holds them: a count of days, good to the millisecond. */
public final class Serials {
    public static final long MILLIS_PER_DAY = 86_400_000;

    /** The day 0 of the usual system, in days since 1970, for all days after the 29 February 1900 that it invents. */
    public static final long ZERO_OF_1900 = LocalDate.of(1899, 12, 30).toEpochDay();

    public static final long ZERO_OF_1904 = LocalDate.of(1904, 1, 1).toEpochDay();

    /** The count of the invented day. Programs disagree on the days before it. */
    public static final int INVENTED_DAY = 60;

    public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private Serials() {}

    /** Whether every program reads the day, counted since 1970, alike. */
    public static boolean holds(long day) {
        return day > ZERO_OF_1900 + INVENTED_DAY && day <= LAST_DAY;
    }
}
