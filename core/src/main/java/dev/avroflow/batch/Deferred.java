package dev.avroflow.batch;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Stands for the action on a record within that record itself, which is known only once its fields are planned. */
final class Deferred<C> implements ValueAction<C> {
    private @Nullable ValueAction<C> action;

    void resolve(ValueAction<C> planned) {
        action = planned;
    }

    @Override
    public void run(C context, Vector vector, int row) {
        requireNonNull(action).run(context, vector, row);
    }
}
