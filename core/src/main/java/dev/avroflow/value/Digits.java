package dev.avroflow.value;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;

/** Writes whole numbers in decimal, eight digits at a time. Callers reserve the room, and a word beyond it. */
public final class Digits {
    private static final long ZEROS = 0x3030303030303030L;
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long[] POWERS = new long[19];
    private static final int[] FOUR_DIGITS = new int[10_000];

    static {
        for (int i = 1; i < FOUR_DIGITS.length; i++) {
            FOUR_DIGITS[i] = (FOUR_DIGITS[i / 10] >>> 8) | ((i % 10) << 24);
        }
        POWERS[0] = 1;
        for (int i = 1; i < POWERS.length; i++) {
            POWERS[i] = POWERS[i - 1] * 10;
        }
    }

    private Digits() {}

    /** Ten to a power from 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    /** How many digits a positive number has. */
    public static int count(long value) {
        int estimate = ((64 - Long.numberOfLeadingZeros(value)) * 1233) >>> 12;
        return estimate + (int) ((POWERS[estimate] - 1 - value) >>> 63);
    }

    public static void write(Bytes out, long value) {
        if (value == Long.MIN_VALUE) {
            out.put(Long.toString(value));
            return;
        }
        byte[] into = out.reserve(20);
        int at = out.length();
        into[at] = '-';
        out.setLength(put(into, at + (int) (value >>> 63), Math.abs(value)));
    }

    /** Puts a number that is not negative, and returns the position after it. */
    static int put(byte[] into, int at, long value) {
        if (value >= EIGHT_DIGITS) {
            return putPadded(into, at, value, count(value));
        }
        long digits = spread((int) value);
        int zeros = Long.numberOfTrailingZeros(digits | (1L << 56)) >>> 3;
        Words.putLong(into, at, (digits | ZEROS) >>> (zeros << 3));
        return at + 8 - zeros;
    }

    /** Puts exactly {@code width} digits, from 1 to 19, and returns the position after them. */
    static int putPadded(byte[] into, int at, long value, int width) {
        if (width <= 8) {
            Words.putLong(into, at, eight((int) value) >>> ((8 - width) << 3));
            return at + width;
        }
        long high = value / EIGHT_DIGITS;
        if (width <= 16) {
            Words.putLong(into, at, eight((int) high) >>> ((16 - width) << 3));
        } else {
            long highest = high / EIGHT_DIGITS;
            Words.putLong(into, at, eight((int) highest) >>> ((24 - width) << 3));
            Words.putLong(into, at + width - 16, eight((int) (high - highest * EIGHT_DIGITS)));
        }
        Words.putLong(into, at + width - 8, eight((int) (value - high * EIGHT_DIGITS)));
        return at + width;
    }

    /** The eight ASCII digits of a number below 10^8, the first in the lowest byte. */
    static long eight(int value) {
        return spread(value) | ZEROS;
    }

    /** A byte for each of the eight digits of a number below 10^8, the first in the lowest byte. */
    static long spread(int value) {
        int upper = (int) ((value * 109_951_163L) >>> 40);
        return FOUR_DIGITS[upper] | ((long) FOUR_DIGITS[value - upper * 10_000] << 32);
    }
}
