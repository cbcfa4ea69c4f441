package dev.avroflow.infer;

import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.NumberParsers;
import dev.avroflow.value.Numeral;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;

/** Short cuts for the usual values of an inferred type, which surely leave it unchanged. */
final class QuickParsers {
    private QuickParsers() {}

    /** A parser that leaves every other value to {@code checked}. */
    static ScalarParser of(Candidate choice, ValueType type, ScalarParser checked) {
        return switch (choice) {
            case BOOLEAN ->
                (text, start, length, into, row) -> {
                    int truth = ScalarParsers.truth(text, start, length);
                    if (truth >= 0) {
                        ((LongVector) into).set(row, truth);
                    } else {
                        checked.parse(text, start, length, into, row);
                    }
                };
            case LONG -> longs(ScalarParsers.of(type), checked);
            case DOUBLE, PADDED_DOUBLE -> doubles(type, choice == Candidate.PADDED_DOUBLE, checked);
            case EVEN_DECIMAL, DECIMAL -> decimals(type, choice == Candidate.DECIMAL ? 0 : type.scale(), checked);
            default -> checked;
        };
    }

    private static ScalarParser longs(ScalarParser general, ScalarParser checked) {
        return (text, start, length, into, row) -> {
            long numeral = Numeral.scan(text, start, length);
            if (Numeral.scale(numeral) == 0
                    && ScalarShape.isUnpadded(numeral, text, start, length)
                    && !ScalarShape.isMinusZero(numeral)) {
                ((LongVector) into).set(row, Numeral.unscaled(numeral));
            } else if (isDigits(text, start, length)) {
                general.parse(text, start, length, into, row);
            } else {
                checked.parse(text, start, length, into, row);
            }
        };
    }

    /** Whether the text is a whole number without sign or leading zero, as identifiers of 18 or 19 digits are. */
    private static boolean isDigits(byte[] text, int start, int length) {
        boolean digits = length > 0 && text[start] != '0';
        for (int at = start; at < start + length; at++) {
            digits &= text[at] >= '0' && text[at] <= '9';
        }
        return digits;
    }

    private static ScalarParser doubles(ValueType type, boolean padded, ScalarParser checked) {
        return (text, start, length, into, row) -> {
            long numeral = Numeral.scan(text, start, length);
            if (ScalarShape.isUnpadded(numeral, text, start, length)
                    && (text[start + length - 1] != '0' || Numeral.scale(numeral) < 2 || padded)) {
                ((DoubleVector) into).set(row, NumberParsers.toFloating(type, numeral, text, start, length));
            } else {
                checked.parse(text, start, length, into, row);
            }
        };
    }

    private static ScalarParser decimals(ValueType type, int leastScale, ScalarParser checked) {
        return (text, start, length, into, row) -> {
            long numeral = Numeral.scan(text, start, length);
            int scale = Numeral.scale(numeral);
            if (scale >= leastScale
                    && scale <= type.scale()
                    && ScalarShape.isUnpadded(numeral, text, start, length)
                    && !ScalarShape.isMinusZero(numeral)) {
                NumberParsers.setDecimal(type, numeral, text, start, length, into, row);
            } else {
                checked.parse(text, start, length, into, row);
            }
        };
    }
}
