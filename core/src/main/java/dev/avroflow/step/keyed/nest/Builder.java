package dev.avroflow.step.keyed.nest;

import dev.avroflow.batch.Vector;

/** Builds one part of a nested record from the rows that it stands for. Threads may share it. */
interface Builder {
    /**
     * Sets a value, or throws a refusal from {@link FlatRows#blame}.
     *
     * @param group one or more of the rows, in input order
     */
    void build(FlatRows rows, int[] group, Vector into, int at);

    /** Whether the row gives this part anything but nulls and constants. */
    default boolean hasValue(FlatRows rows, int row) {
        return false;
    }
}
