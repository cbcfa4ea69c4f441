package dev.avroflow.profile;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The statistics of one place in a schema. Within a collection, each item counts.
 *
 * @param values how many are not null
 * @param distinct an estimate, exact for booleans and enums; absent for nested types
 * @param min the least value as text, absent where the type has no order; text longer than 256 bytes is cut
 * @param measure what the histogram counts
 */
public record FieldProfile(
        String path,
        String type,
        long values,
        long nulls,
        OptionalLong distinct,
        Optional<String> min,
        Optional<String> max,
        Measure measure,
        List<Bin> histogram) {
    /** What a histogram's bins stand for. */
    public enum Measure {
        NONE,
        /** Ranges of values. */
        VALUE,
        /** Ranges of the bytes in a text, or of the items in a collection. */
        LENGTH,
        /** Symbols, truth values or branches. */
        CATEGORY
    }

    /** A category, or a range that runs from its label up to the next bin's. */
    public record Bin(String label, long count) {}
}
