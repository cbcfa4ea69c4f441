package dev.avroflow.batch;

import java.util.IdentityHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;

/**
 * Remembers the action planned for each record type, so that a type is planned once and may contain itself.
 *
 * @param <C> the actions' context
 */
public final class RecordPlans<C> {
    private final IdentityHashMap<Schema, ValueAction<C>> planned = new IdentityHashMap<>();
    private final UnaryOperator<ValueAction<C>> aroundRecursion;

    public RecordPlans() {
        this(action -> action);
    }

    /** Plans in which each reference of a record to itself is wrapped, to count depth for instance. */
    public RecordPlans(UnaryOperator<ValueAction<C>> aroundRecursion) {
        this.aroundRecursion = aroundRecursion;
    }

    public ValueAction<C> of(Schema record, Supplier<ValueAction<C>> planner) {
        ValueAction<C> known = planned.get(record);
        if (known != null) {
            return known;
        }
        Deferred<C> deferred = new Deferred<>();
        planned.put(record, aroundRecursion.apply(deferred));
        ValueAction<C> action = planner.get();
        deferred.resolve(action);
        planned.put(record, action);
        return action;
    }
}
