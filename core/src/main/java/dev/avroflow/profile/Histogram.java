package dev.avroflow.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * Exact counts in a few bins of equal width. The width is the least power of two that the range allows, so bins only
 * ever join, and the result does not depend on the order of the values.
 */
final class Histogram {
    private static final int BINS = 16;
    private static final int FRACTION_BITS = 52;

    /** Far enough from the ends of a double's range that a width and its inverse are both ordinary numbers. */
    private static final int FINEST = -1000;

    private long[] counts = new long[BINS];
    private double least = Double.POSITIVE_INFINITY;
    private double most = Double.NEGATIVE_INFINITY;
    private int exponent;

    /** Bins of whole numbers are never narrower than 1. */
    Histogram(boolean whole) {
        exponent = whole ? 0 : FINEST;
    }

    /** Counts the first values of the array, leaving out those that are not finite. */
    void add(double[] values, int count) {
        double low = least;
        double high = most;
        for (int i = 0; i < count; i++) {
            double value = values[i];
            if (!(value >= low && value <= high) && Double.isFinite(value)) {
                low = Math.min(low, value);
                high = Math.max(high, value);
            }
        }
        cover(low, high);
        double scale = Math.scalb(1.0, -exponent);
        long first = key(least, scale);
        for (int i = 0; i < count; i++) {
            if (Double.isFinite(values[i])) {
                counts[(int) (key(values[i], scale) - first)]++;
            }
        }
    }

    void merge(Histogram other) {
        cover(Math.min(least, other.least), Math.max(most, other.most));
        pour(other.counts, other.firstKey(), other.exponent);
    }

    /** The bins from the least value's to the greatest's, each labelled with where it starts. */
    List<FieldProfile.Bin> bins(DoubleFunction<String> label) {
        List<FieldProfile.Bin> bins = new ArrayList<>();
        for (int i = 0; least <= most && firstKey() + i <= key(most, Math.scalb(1.0, -exponent)); i++) {
            bins.add(new FieldProfile.Bin(
                    label.apply(Math.max(least, Math.scalb((double) (firstKey() + i), exponent))), counts[i]));
        }
        return bins;
    }

    private void cover(double low, double high) {
        if (low < least || high > most) {
            long[] oldCounts = counts;
            long oldFirst = firstKey();
            int oldExponent = exponent;
            least = low;
            most = high;
            exponent = Math.max(exponent, Math.getExponent(Math.max(-low, high)) - FRACTION_BITS);
            while (key(high, Math.scalb(1.0, -exponent)) - firstKey() >= BINS) {
                exponent++;
            }
            counts = new long[BINS];
            pour(oldCounts, oldFirst, oldExponent);
        }
    }

    private void pour(long[] finer, long finerFirst, int finerExponent) {
        int shift = Math.min(Long.SIZE - 1, exponent - finerExponent);
        for (int i = 0; i < BINS; i++) {
            if (finer[i] > 0) {
                counts[(int) (((finerFirst + i) >> shift) - firstKey())] += finer[i];
            }
        }
    }

    private long firstKey() {
        return key(least, Math.scalb(1.0, -exponent));
    }

    // A tiny negative value may scale to zero, and still belongs below it.
    private static long key(double value, double scale) {
        long key = (long) Math.floor(value * scale);
        return key == 0 && value < 0 ? -1 : key;
    }
}
