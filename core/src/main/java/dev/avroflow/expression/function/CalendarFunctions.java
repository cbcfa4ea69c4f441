package dev.avroflow.expression.function;

import dev.avroflow.batch.LongVector;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.operator.Casts;
import dev.avroflow.expression.operator.Coercions;
import dev.avroflow.expression.operator.TimeArithmetic;
import dev.avroflow.expression.term.Computed;
import dev.avroflow.expression.term.Constant;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Types;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;

/** Functions that take dates and times apart and move them. An instant is seen in UTC. */
enum CalendarFunctions implements SqlFunction {
    EXTRACT(
            "extract(field, time)",
            "A field as a long: `year`, `quarter`, `month`, `week` (ISO), `day`, `hour`, `minute`, `second` (whole), `millisecond`, `microsecond` (both within the second), `dow` (Sunday is 0), `isodow` (Sunday is 7), `doy`, `isoyear` or `epoch` (whole seconds). Also `extract(field from time)`.",
            "extract(week from date '2026-12-01')"),
    YEAR("year(time)", "The year.", "year('2026-12-01')"),
    MONTH("month(time)", "The month, from 1.", "month('2026-12-01')"),
    DAY("day(time)", "The day of the month.", "day('2026-12-01')"),
    HOUR("hour(time)", "The hour.", "hour('2026-12-01T10:20:30Z')"),
    MINUTE("minute(time)", "The minute.", "minute('2026-12-01T10:20:30Z')"),
    SECOND("second(time)", "The whole second.", "second('2026-12-01T10:20:30.9Z')"),
    DATE_TRUNC(
            "date_trunc(unit, time)",
            "The start of the unit: `year`, `quarter`, `month`, `week` (from Monday), `day`, `hour`, `minute`, `second`, `millisecond` or `microsecond`.",
            "date_trunc('month', '2026-12-24T10:20:30Z')"),
    DATE_ADD(
            "date_add(unit, amount, time)",
            "Moved by a number of units. A day that the month lacks becomes its last.",
            "date_add('month', 1, date '2026-01-31')"),
    DATE_DIFF(
            "date_diff(unit, from, to)",
            "The number of whole units between two times.",
            "date_diff('day', date '2026-12-01', date '2026-12-24')"),
    MAKE_DATE("make_date(year, month, day)", "The date.", "make_date(2026, 12, 1)"),
    NOW("now()", "The instant at which the run was planned; the same for all records.", "now() > '2020-01-01'"),
    CURRENT_DATE("current_date()", "The date of `now()` in UTC.", "current_date() = cast(now() as date)");

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Manual manual;

    CalendarFunctions(String signature, String description, String example) {
        manual = new Manual(signature, description, example);
    }

    @Override
    public Manual manual() {
        return manual;
    }

    @Override
    public Term plan(Arguments arguments) {
        return switch (this) {
            case EXTRACT -> extract(arguments.choice(0, List.of(TimeField.values())), arguments.temporal(1));
            case YEAR, MONTH, DAY, HOUR, MINUTE, SECOND -> extract(TimeField.valueOf(name()), arguments.temporal(0));
            case DATE_TRUNC -> {
                Term time = arguments.temporal(1);
                TimeField unit = arguments.choice(0, TimeField.UNITS).checkedFor(time);
                yield TimeArithmetic.moved(time, Constant.of(Types.INT, 0), (start, unused) -> unit.truncate(start));
            }
            case DATE_ADD -> {
                Term time = arguments.temporal(2);
                TimeField unit = arguments.choice(0, TimeField.UNITS).checkedFor(time);
                yield TimeArithmetic.moved(time, arguments.whole(1), (start, amount) -> unit.add(start, (Long) amount));
            }
            case DATE_DIFF -> difference(arguments);
            case MAKE_DATE ->
                Computed.byValue(
                        Types.DATE,
                        List.of(arguments.whole(0), arguments.whole(1), arguments.whole(2)),
                        CalendarFunctions::makeDate);
            case NOW -> now(arguments);
            case CURRENT_DATE -> Casts.explicit(now(arguments), Types.DATE, false);
        };
    }

    private static Term now(Arguments arguments) {
        return Constant.of(
                Types.temporal(Kind.TIMESTAMP, 6), arguments.scope().context().now());
    }

    private static Term extract(TimeField wanted, Term time) {
        TimeField field = wanted.checkedFor(time);
        return Computed.byRow(
                Types.LONG,
                List.of(time),
                (inputs, row, result) ->
                        ((LongVector) result).set(row, field.of(TimeArithmetic.read(time.type(), inputs[0], row))));
    }

    private static Term difference(Arguments arguments) {
        List<Term> times = Coercions.unify(List.of(arguments.temporal(1), arguments.temporal(2)));
        TimeField unit = arguments.choice(0, TimeField.UNITS).checkedFor(times.get(0));
        ValueType type = times.get(0).type();
        return Computed.byRow(Types.LONG, times, (inputs, row, result) -> {
            LocalDateTime from = TimeArithmetic.read(type, inputs[0], row);
            LocalDateTime to = TimeArithmetic.read(type, inputs[1], row);
            try {
                ((LongVector) result).set(row, unit.between(from, to));
            } catch (ArithmeticException e) {
                throw new ValueException(from + " to " + to, "has more units than a long holds", "Use a coarser unit.");
            }
        });
    }

    private static LocalDate makeDate(Object[] parts) {
        try {
            return LocalDate.of(
                    Math.toIntExact((Long) parts[0]), Math.toIntExact((Long) parts[1]), Math.toIntExact((Long)
                            parts[2]));
        } catch (DateTimeException | ArithmeticException e) {
            throw new ValueException(
                    parts[0] + "-" + parts[1] + "-" + parts[2],
                    "is not a date",
                    "Mend the value, or guard the call with CASE.");
        }
    }
}
