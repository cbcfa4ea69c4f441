package dev.avroflow.batch;

import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;

/** Sends each value to the action for its branch, for code that reads vectors. */
public final class Branches {
    private Branches() {}

    /**
     * An action for any type, from actions for null and for its branches.
     *
     * @param planner gives the action for a branch's own vector; it sees neither unions nor nulls
     */
    public static <C> ValueAction<C> dispatch(
            ValueType type, ValueAction<C> ifNull, Function<Schema, ValueAction<C>> planner) {
        if (type.kind() == Kind.NULL) {
            return ifNull;
        }
        ValueAction<C> present = type.kind() == Kind.UNION
                ? byTag(type.branches().stream().map(planner).toList())
                : planner.apply(type.value());
        if (!type.nullable()) {
            return present;
        }
        return (context, vector, row) -> {
            if (vector.isNull(row)) {
                ifNull.run(context, vector, row);
            } else {
                present.run(context, vector, row);
            }
        };
    }

    private static <C> ValueAction<C> byTag(List<ValueAction<C>> branches) {
        if (branches.size() == 1) {
            ValueAction<C> only = branches.get(0);
            return (context, vector, row) -> {
                UnionVector union = (UnionVector) vector;
                only.run(context, union.branch(0), union.offset(row));
            };
        }
        return (context, vector, row) -> {
            UnionVector union = (UnionVector) vector;
            int tag = union.tag(row);
            branches.get(tag).run(context, union.branch(tag), union.offset(row));
        };
    }
}
