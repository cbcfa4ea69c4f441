package dev.avroflow.expression.function;

import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Mistake;
import dev.avroflow.schema.Kind;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The fields of dates and times, of which the {@link #UNITS} are also lengths of time. */
enum TimeField {
    YEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    MICROSECOND,
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    EPOCH;

    static final Set<TimeField> UNITS = EnumSet.range(YEAR, MICROSECOND);

    /** This field, unless it is one of the calendar and the term is a time of day. */
    TimeField checkedFor(Term time) {
        if (time.kind() == Kind.TIME
                && this != EPOCH
                && !EnumSet.range(HOUR, MICROSECOND).contains(this)) {
            throw new Mistake("a time of day has no " + name().toLowerCase(Locale.ROOT) + ".");
        }
        return this;
    }

    long of(LocalDateTime time) {
        return switch (this) {
            case YEAR -> time.getYear();
            case QUARTER -> (time.getMonthValue() + 2) / 3;
            case MONTH -> time.getMonthValue();
            case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DAY -> time.getDayOfMonth();
            case HOUR -> time.getHour();
            case MINUTE -> time.getMinute();
            case SECOND -> time.getSecond();
            case MILLISECOND -> time.get(ChronoField.MILLI_OF_SECOND);
            case MICROSECOND -> time.get(ChronoField.MICRO_OF_SECOND);
            case DOW -> time.getDayOfWeek().getValue() % 7;
            case ISODOW -> time.getDayOfWeek().getValue();
            case DOY -> time.getDayOfYear();
            case ISOYEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
            case EPOCH -> time.toEpochSecond(ZoneOffset.UTC);
        };
    }

    LocalDateTime truncate(LocalDateTime time) {
        LocalDate day = time.toLocalDate();
        return switch (this) {
            case YEAR -> day.withDayOfYear(1).atStartOfDay();
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
            case MONTH -> day.withDayOfMonth(1).atStartOfDay();
            case WEEK -> day.with(DayOfWeek.MONDAY).atStartOfDay();
            default -> time.truncatedTo(unit());
        };
    }

    LocalDateTime add(LocalDateTime time, long amount) {
        return this == QUARTER ? time.plusMonths(Math.multiplyExact(amount, 3)) : time.plus(amount, unit());
    }

    long between(LocalDateTime from, LocalDateTime to) {
        return from.until(to, unit());
    }

    private TemporalUnit unit() {
        return switch (this) {
            case YEAR -> ChronoUnit.YEARS;
            case QUARTER -> IsoFields.QUARTER_YEARS;
            case MONTH -> ChronoUnit.MONTHS;
            case WEEK -> ChronoUnit.WEEKS;
            case DAY -> ChronoUnit.DAYS;
            case HOUR -> ChronoUnit.HOURS;
            case MINUTE -> ChronoUnit.MINUTES;
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case DOW, ISODOW, DOY, ISOYEAR, EPOCH -> throw new IllegalStateException("Not a unit: " + this);
        };
    }
}
