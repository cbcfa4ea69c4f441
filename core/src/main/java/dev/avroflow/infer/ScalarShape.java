package dev.avroflow.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.DecimalMark;
import dev.avroflow.value.NumberParsers;
import dev.avroflow.value.Numeral;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/**
 * The types that hold all of some values without loss. Each value can only rule types out or ask for more digits, so the
 * outcome does not depend on the order, and values that each leave it unchanged do so together.
 */
public final class ScalarShape implements Serializable {
    private static final int MOST_EVEN_PLACES = 6;
    private static final int DECIMALS = Candidate.EVEN_DECIMAL.bit() | Candidate.DECIMAL.bit();
    private static final int DOUBLES = Candidate.DOUBLE.bit() | Candidate.PADDED_DOUBLE.bit();
    private static final ValueType DOUBLE = ValueType.of(Schema.create(Schema.Type.DOUBLE));

    /** Codes such as 0042, +49 and 1e5 are not among these. */
    private static final Pattern CELL_NUMBER =
            Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++(?:[eE][+-]?\\d{1,3})?|[eE][+-]\\d{1,3})?");

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity", "inf", "-inf");

    /** The candidate that takes whatever is left. */
    private final Candidate last;

    private int candidates;
    private boolean seen;
    private int leastScale = Integer.MAX_VALUE;
    private int mostScale;
    private int mostWholeDigits;

    private ScalarShape(int candidates, Candidate last) {
        this.candidates = candidates;
        this.last = last;
    }

    /** For text that may be anything. */
    public static ScalarShape ofCells() {
        return new ScalarShape(~Candidate.BIG_DECIMAL.bit(), Candidate.STRING);
    }

    /** For text that is known to be numbers. */
    public static ScalarShape ofNumbers() {
        return new ScalarShape(Candidate.NUMBERS, Candidate.BIG_DECIMAL);
    }

    /** For strings, which may be dates or times. */
    public static ScalarShape ofStrings() {
        return new ScalarShape(Candidate.TIMES, Candidate.STRING);
    }

    public boolean isEmpty() {
        return !seen;
    }

    public void observe(byte[] text, int start, int length, Spelling spelling) {
        seen = true;
        int holding = 0;
        if ((candidates & Candidate.BOOLEAN.bit()) != 0 && ScalarParsers.truth(text, start, length) >= 0) {
            holding = Candidate.BOOLEAN.bit();
        }
        if ((candidates & Candidate.TIMES) != 0) {
            holding |= spelling.times(candidates, text, start, length);
        }
        if ((candidates & Candidate.NUMBERS) != 0 && spelling.decimalMark() == 0) {
            holding |= numbers(text, start, length);
        } else if ((candidates & Candidate.NUMBERS) != 0) {
            Bytes plain = DecimalMark.plain(text, start, length, spelling.decimalMark());
            holding |= plain == null ? 0 : numbers(plain.array(), 0, plain.length());
        }
        candidates &= holding;
    }

    public void merge(ScalarShape other) {
        candidates &= other.candidates;
        seen |= other.seen;
        widen(other.leastScale, other.mostScale, other.mostWholeDigits);
    }

    /** The best type, without null. Where nothing was seen, it is string. */
    public Schema schema() {
        return choice().schema(mostScale);
    }

    /** A parser for {@link #schema} that refuses a value which would have led to another type. */
    public ScalarParser parser(Spelling spelling) {
        Candidate choice = choice();
        if (Candidate.TEMPORAL.contains(choice)) {
            return spelling.parser(choice);
        }
        ValueType type = ValueType.of(schema());
        ScalarParser general = ScalarParsers.of(type);
        if (choice == Candidate.STRING && seen) {
            return general;
        }
        Spelling plain = type.kind().isNumber() ? Spelling.STANDARD : spelling;
        ScalarParser checked = (text, start, length, into, row) -> {
            ScalarShape probe = new ScalarShape(candidates, last);
            probe.merge(this);
            probe.observe(text, start, length, plain);
            // Without its spaces, a cell of a column that was empty so far might not be text.
            boolean padded = !seen
                    && length > 0
                    && (text[start] == ' ' || text[start + length - 1] == ' ')
                    && !new String(text, start, length, UTF_8).isBlank();
            if (padded || probe.choice() != choice || (type.kind() == Kind.DECIMAL && probe.mostScale != mostScale)) {
                throw misfit(text, start, length);
            }
            general.parse(text, start, length, into, row);
        };
        ScalarParser quick = QuickParsers.of(choice, type, checked);
        return type.kind().isNumber() && spelling.decimalMark() != 0
                ? DecimalMark.around(quick, spelling.decimalMark())
                : quick;
    }

    /** The refusal of a value that would have led to another type. */
    public static ValueException misfit(byte[] text, int start, int length) {
        return new ValueException(
                new String(text, start, length, UTF_8), "does not fit the inferred type", "Give a --schema.");
    }

    /** Whether a numeral is written as a number is: without a leading zero. */
    static boolean isUnpadded(long numeral, byte[] text, int start, int length) {
        int sign = Numeral.isNegative(numeral) ? 1 : 0;
        return numeral != Numeral.OTHER
                && (text[start + sign] != '0' || length == sign + 1 || text[start + sign + 1] == '.');
    }

    /** Whether a numeral is -0 or -0.0, which only a double keeps. */
    static boolean isMinusZero(long numeral) {
        return Numeral.digits(numeral) == 0 && Numeral.isNegative(numeral) && Numeral.scale(numeral) < 2;
    }

    private Candidate choice() {
        int left = candidates;
        if (leastScale != mostScale || mostScale > MOST_EVEN_PLACES) {
            left &= ~Candidate.EVEN_DECIMAL.bit();
        }
        if ((long) mostWholeDigits + mostScale > Candidate.DECIMAL_DIGITS) {
            left &= ~DECIMALS;
        }
        return seen ? Candidate.first(left | last.bit()) : Candidate.STRING;
    }

    private int numbers(byte[] text, int start, int length) {
        long numeral = Numeral.scan(text, start, length);
        if (numeral == Numeral.OTHER) {
            return unusualNumbers(text, start, length);
        }
        if (!isUnpadded(numeral, text, start, length)) {
            return 0;
        }
        int scale = Numeral.scale(numeral);
        widen(scale, scale, length - (Numeral.isNegative(numeral) ? 1 : 0) - (scale > 0 ? scale + 1 : 0));
        int exact = isMinusZero(numeral) ? 0 : scale == 0 ? DECIMALS | Candidate.LONG.bit() : DECIMALS;
        return exact | doubles(numeral, text, start, length, scale > 1 && text[start + length - 1] == '0');
    }

    private int unusualNumbers(byte[] text, int start, int length) {
        String number = new String(text, start, length, UTF_8);
        if (NOT_FINITE.contains(number)) {
            return DOUBLES;
        }
        if (last == Candidate.STRING && !CELL_NUMBER.matcher(number).matches()) {
            return 0;
        }
        BigDecimal value;
        try {
            value = NumberParsers.toDecimal(DOUBLE, text, start, length);
        } catch (ValueException tooLong) {
            return 0;
        }
        int scale = Math.max(0, value.scale());
        widen(scale, scale, (int) Math.max(1, Math.min(Integer.MAX_VALUE, (long) value.precision() - value.scale())));
        if (number.indexOf('e') >= 0 || number.indexOf('E') >= 0) {
            return Candidate.DECIMAL.bit() | doubles(Numeral.OTHER, text, start, length, false);
        }
        // A whole number of so many digits is an identifier, not a measurement.
        if (scale == 0) {
            return DECIMALS | (value.unscaledValue().bitLength() < Long.SIZE ? Candidate.LONG.bit() : 0);
        }
        return DECIMALS | doubles(Numeral.OTHER, text, start, length, scale > 1 && number.endsWith("0"));
    }

    private int doubles(long numeral, byte[] text, int start, int length, boolean trailingZero) {
        if ((candidates & DOUBLES) == 0) {
            return 0;
        }
        try {
            NumberParsers.toFloating(DOUBLE, numeral, text, start, length);
            return trailingZero ? Candidate.PADDED_DOUBLE.bit() : DOUBLES;
        } catch (ValueException rounded) {
            return 0;
        }
    }

    private void widen(int least, int most, int wholeDigits) {
        leastScale = Math.min(leastScale, least);
        mostScale = Math.max(mostScale, most);
        mostWholeDigits = Math.max(mostWholeDigits, wholeDigits);
    }
}
