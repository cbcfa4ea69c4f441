package dev.avroflow.jdbc.sqlite;

import dev.avroflow.batch.LongVector;
import dev.avroflow.error.ValueException;
import dev.avroflow.jdbc.dialect.DigitCount;
import dev.avroflow.jdbc.dialect.SqlType;
import dev.avroflow.jdbc.dialect.SqlType.Family;
import dev.avroflow.value.FloatText;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the one type that holds all the values of a column whose declared type is open. */
final class ValueSurvey {
    private record Candidate(SqlType type, ScalarParser parser) {}

    private final SqlType declared;
    private final List<Candidate> candidates = new ArrayList<>();
    private final DigitCount digits = new DigitCount();
    private final LongVector parsed = new LongVector(1);
    private boolean integers;
    private boolean beyondBoolean;
    private boolean beyondDouble;
    private boolean reals;
    private boolean infinite;
    private boolean texts;
    private boolean blobs;

    ValueSurvey(SqlType declared) {
        this.declared = declared;
        SqliteTypes.suggested(declared)
                .forEach(type -> candidates.add(new Candidate(type, ScalarParsers.of(type.heldType()))));
        digits.add(0, SqliteTypes.sizes(declared).skip(1).findFirst().orElse(0));
    }

    void add(@Nullable Object value) {
        if (value instanceof Double real) {
            reals = true;
            infinite |= real.isInfinite();
            if (!infinite) {
                digits.add(FloatText.toDecimal(real, false).stripTrailingZeros());
            }
        } else if (value instanceof Number integer) {
            long whole = integer.longValue();
            integers = true;
            beyondBoolean |= whole >>> 1 != 0;
            beyondDouble |= whole > 1L << 53 || whole < -1L << 53;
            digits.add(BigDecimal.valueOf(whole));
        } else if (value instanceof String text) {
            texts = true;
            candidates.removeIf(candidate -> !holds(candidate, text));
        } else {
            blobs |= value != null;
        }
    }

    SqlType toType() {
        boolean numbers = integers || reals;
        if (blobs || (!numbers && !texts && declared.sql().matches("(?i).*BLOB.*"))) {
            return SqliteTypes.BLOB;
        } else if (!numbers && !candidates.isEmpty()) {
            return candidates.get(0).type();
        } else if (texts) {
            return SqliteTypes.TEXT;
        } else if (declared.sql().matches("(?i)BOOL.*") && !reals && !beyondBoolean) {
            return SqliteTypes.BOOLEAN;
        }
        boolean decimal = SqliteTypes.namesNumber(declared)
                && (reals || SqliteTypes.sizes(declared).count() == 2);
        if (!infinite && (decimal || (reals && beyondDouble))) {
            return digits.toType(declared.sql());
        }
        return reals ? SqliteTypes.REAL : integers ? SqliteTypes.INTEGER : declared.as(Family.TEXT);
    }

    private boolean holds(Candidate candidate, String text) {
        try {
            candidate.parser().parse(text, parsed, 0);
            return true;
        } catch (ValueException e) {
            return false;
        }
    }
}
