package dev.avroflow.evolution;

import java.util.Locale;

/** Which of two versions of a schema can read the other's data, with every value keeping its meaning. */
public enum Compatibility {
    NONE,
    /** The new schema reads old data. */
    BACKWARD,
    /** The old schema reads new data. */
    FORWARD,
    FULL;

    static Compatibility of(boolean backward, boolean forward) {
        return backward ? (forward ? FULL : BACKWARD) : (forward ? FORWARD : NONE);
    }

    /** Whether this gives all that the other does. */
    public boolean meets(Compatibility required) {
        return and(required) == required;
    }

    /** What both give. */
    public Compatibility and(Compatibility other) {
        return this == FULL ? other : other == FULL || other == this ? this : NONE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
