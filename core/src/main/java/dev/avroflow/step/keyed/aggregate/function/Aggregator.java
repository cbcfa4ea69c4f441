package dev.avroflow.step.keyed.aggregate.function;

import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;
import dev.avroflow.step.keyed.rows.VarintReader;
import java.util.Map;
import org.apache.avro.Schema;

/** An aggregate function that is planned for the types of its arguments. Threads may share it. */
public interface Aggregator {
    /** The type of the result. */
    Schema schema();

    /** Adds the rows whose arguments it cannot take to the map. */
    default void check(Vector[] arguments, int rows, Map<Integer, ValueException> refused) {}

    /**
     * Folds the rows of one batch.
     *
     * @param groups each row's group, or -1 for a row to leave out
     */
    Partials fold(Vector[] arguments, int[] groups, int groupCount);

    /** An accumulator with room for no groups yet. */
    Accumulator accumulator();

    /** The states of some groups. */
    @FunctionalInterface
    interface Partials {
        void write(int group, Bytes out);
    }

    /** Merges written states. The result does not depend on how the rows were divided among them. */
    interface Accumulator extends Partials {
        /** Makes room for more groups, which start with no rows. */
        void grow(int groups);

        /** Adds a state, whose rows come after those that the group has so far. */
        void merge(int group, VarintReader state);

        /** The results of the first groups. Those that have none are added to the map. */
        Vector results(int groups, Map<Integer, ValueException> refused);

        /** The memory that it takes. */
        long footprint();
    }
}
