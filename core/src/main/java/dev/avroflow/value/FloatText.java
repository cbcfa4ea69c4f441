package dev.avroflow.value;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes the shortest decimal that reads back as the same float or double, straight into bytes. It follows Raffaello
 * Giulietti's Schubfach method; Java 17's own conversion makes a string for each value and is not always shortest.
 */
public final class FloatText {
    /** Plain from 0.0000001 up to 10^21, and with an exponent beyond. */
    public static final FloatText PLAIN = new FloatText(-7, 21);

    /** Plain from 0.001 up to 10^7, as Java prints, and with its two digits for the least value. */
    public static final FloatText JAVA = new FloatText(-3, 7);

    private static final long UNDECIDED = -1;
    private static final int LEAST_POWER = -292;
    private static final int MOST_POWER = 326;

    /** The leading 128 bits of a power of ten, rounded up. */
    private record Power(long high, long low) {}

    // Filled on demand: most data needs a few, and all would delay every start. Records are safe to race on.
    private static final @Nullable Power[] POWERS = new Power[MOST_POWER - LEAST_POWER + 1];

    private final int leastPlain;
    private final int mostPlain;

    private FloatText(int leastPlain, int mostPlain) {
        this.leastPlain = leastPlain;
        this.mostPlain = mostPlain;
    }

    public void writeDouble(Bytes out, double value) {
        double size = Math.abs(value);
        long scaled = (long) (size * 10_000 + 0.5);
        // Most measured values have few digits. Division is correctly rounded, so equality proves these digits.
        if (size >= 0.001 && size < 10_000 && scaled / 10_000.0 == size) {
            writeFourPlaces(out, value < 0, (int) scaled);
            return;
        }
        long bits = Double.doubleToRawLongBits(value);
        int exponent = (int) (bits >>> 52) & 0x7ff;
        if (exponent == 0x7ff || value == 0 || (this == JAVA && Math.abs(value) == Double.MIN_VALUE)) {
            out.put(Double.toString(value));
        } else {
            writeShortest(out, bits < 0, bits & ((1L << 52) - 1), exponent, 52, 1075);
        }
    }

    public void writeFloat(Bytes out, float value) {
        int bits = Float.floatToRawIntBits(value);
        int exponent = (bits >>> 23) & 0xff;
        if (exponent == 0xff || value == 0 || (this == JAVA && Math.abs(value) == Float.MIN_VALUE)) {
            out.put(Float.toString(value));
        } else {
            writeShortest(out, bits < 0, bits & ((1 << 23) - 1), exponent, 23, 150);
        }
    }

    /** The number that a finite float or double prints as. */
    public static BigDecimal toDecimal(double value, boolean isFloat) {
        Bytes text = new Bytes();
        if (isFloat) {
            PLAIN.writeFloat(text, (float) value);
        } else {
            PLAIN.writeDouble(text, value);
        }
        return new BigDecimal(text.toString());
    }

    private static void writeFourPlaces(Bytes out, boolean negative, int scaled) {
        byte[] into = out.reserve(16);
        int at = out.length();
        into[at] = '-';
        at += negative ? 1 : 0;
        long digits = Digits.spread(scaled);
        int leadingZeros = Long.numberOfTrailingZeros(digits | (1L << 24)) >>> 3;
        int trailingZeros = Long.numberOfLeadingZeros(digits | (1L << 32)) >>> 3;
        long text = digits | Words.repeat('0');
        Words.putLong(into, at, text >>> (leadingZeros << 3));
        at += 4 - leadingZeros;
        Words.putLong(into, at, ((text >>> 32) << 8) | '.');
        out.setLength(at + 5 - trailingZeros);
    }

    private void writeShortest(Bytes out, boolean negative, long fraction, int exponent, int fractionBits, int bias) {
        long significand = exponent == 0 ? fraction : fraction | (1L << fractionBits);
        int binary = Math.max(exponent, 1) - bias;
        boolean closerBelow = fraction == 0 && exponent > 1;
        // Fixed-point logarithms: log10(2), log10(4/3) and log2(10).
        int decimal = (binary * 1_262_611 - (closerBelow ? 524_031 : 0)) >> 22;
        int shift = binary + ((-decimal * 1_741_647) >> 19) + 1;
        Power power = power(-decimal);
        long digits = fraction == 0 || exponent == 0 ? UNDECIDED : estimate(power, significand, shift);
        layOut(out, negative, digits == UNDECIDED ? decide(power, significand, shift, closerBelow) : digits, decimal);
    }

    /** The digits from one product, with 59 bits after the point, unless a choice is too close to call from those. */
    private static long estimate(Power power, long significand, int shift) {
        long value = significand << shift;
        long low = power.high() * value;
        long carried = multiplyHigh(power.low(), value);
        long whole = multiplyHigh(power.high(), value) + carry(low, carried);
        long fraction = (low + carried) >>> 5;
        long lastDigit = whole % 10;
        long aboveTens = (lastDigit << 59) | fraction;
        long reach = power.high() >>> (6 - shift);
        // Each is negative where that choice is right: the tens below, the tens above, or rounding the last digit up.
        long down = aboveTens - reach;
        long up = (10L << 59) - aboveTens - reach;
        long nearerUp = (1L << 58) - fraction;
        if ((down + 4) >>> 3 == 0 || (up + 4) >>> 3 == 0 || (nearerUp + 4) >>> 3 == 0) {
            return UNDECIDED;
        }
        long useTens = (down | up) >> 63;
        return whole + ((nearerUp >>> 63) & ~useTens) + (((10 & (up >> 63)) - lastDigit) & useTens);
    }

    /** The digits, from the value and the bounds of what rounds to it, in quarters of the last digit. */
    private static long decide(Power power, long significand, int shift, boolean closerBelow) {
        long odd = significand & 1;
        long middle = scale(power, (4 * significand) << shift);
        long lower = scale(power, (4 * significand - (closerBelow ? 1 : 2)) << shift) + odd;
        long upper = scale(power, (4 * significand + 2) << shift) - odd;
        long digits = middle >> 2;
        long tens = digits / 10 * 10;
        boolean tensAboveFit = 4 * tens + 40 <= upper;
        if (digits >= 10 && (lower <= 4 * tens) != tensAboveFit) {
            return tensAboveFit ? tens + 10 : tens;
        }
        boolean nearerUp = middle + (digits & 1) > 4 * digits + 2;
        return 4 * digits + 4 <= upper && (lower > 4 * digits || nearerUp) ? digits + 1 : digits;
    }

    private void layOut(Bytes out, boolean negative, long digits, int exponent) {
        // As 17 digits: the first, and two words of eight.
        int count = Digits.count(digits);
        long padded = digits * Digits.powerOfTen(17 - count);
        long upper = padded / 100_000_000;
        long first = upper / 100_000_000;
        long middle = Digits.spread((int) (upper - first * 100_000_000));
        long last = Digits.spread((int) (padded - upper * 100_000_000));
        int zeros = last != 0 ? Long.numberOfLeadingZeros(last) >>> 3 : 8 + (Long.numberOfLeadingZeros(middle) >>> 3);
        middle |= Words.repeat('0');
        last |= Words.repeat('0');

        byte[] into = out.reserve(48);
        int at = out.length();
        into[at] = '-';
        at += negative ? 1 : 0;
        int whole = count + exponent;
        boolean plain = whole > leastPlain && whole <= mostPlain;
        int before = plain ? whole : 1;
        if (before <= 0) {
            Words.putLong(into, at, Words.repeat('0'));
            into[at + 1] = '.';
            at += 2 - before;
        }
        into[at] = (byte) ('0' + first);
        Words.putLong(into, at + 1, middle);
        if (before > 0 && before <= 8) {
            into[at + before] = '.';
            Words.putLong(into, at + before + 1, middle >>> (8 * before - 8));
            Words.putLong(into, at + 10, last);
        } else {
            Words.putLong(into, at + 9, last);
            if (before > 0) {
                Words.putLong(into, at + 17, Words.repeat('0'));
                System.arraycopy(into, at + before, into, at + before + 1, 8);
                into[at + before] = '.';
            }
        }
        out.setLength(at + (before <= 0 ? 17 - zeros : 1 + Math.max(17 - zeros, before + 1)));
        if (!plain) {
            Digits.write(out.put('E'), whole - 1);
        }
    }

    /** The top 64 bits of a 192-bit product, made odd if any lower bit is set. */
    private static long scale(Power power, long value) {
        long carried = multiplyHigh(power.low(), value);
        long low = power.high() * value;
        long rest = (low + carried) >>> 1;
        return (multiplyHigh(power.high(), value) + carry(low, carried)) | (rest == 0 ? 0 : 1);
    }

    /** 1 if the unsigned sum overflows. */
    private static long carry(long a, long b) {
        return ((a & b) | ((a | b) & ~(a + b))) >>> 63;
    }

    private static long multiplyHigh(long unsigned, long positive) {
        return Math.multiplyHigh(unsigned, positive) + ((unsigned >> 63) & positive);
    }

    private static Power power(int exponent) {
        Power power = POWERS[exponent - LEAST_POWER];
        if (power == null) {
            power = computePower(exponent);
            POWERS[exponent - LEAST_POWER] = power;
        }
        return power;
    }

    private static Power computePower(int exponent) {
        int shift = 127 - ((exponent * 1_741_647) >> 19);
        BigInteger above = BigInteger.TEN.pow(Math.max(exponent, 0)).shiftLeft(Math.max(shift, 0));
        BigInteger below = BigInteger.TEN.pow(Math.max(-exponent, 0)).shiftLeft(Math.max(-shift, 0));
        BigInteger bits = above.add(below).subtract(BigInteger.ONE).divide(below);
        return new Power(bits.shiftRight(64).longValue(), bits.longValue());
    }
}
