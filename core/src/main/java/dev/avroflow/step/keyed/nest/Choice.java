package dev.avroflow.step.keyed.nest;

import static java.util.Objects.requireNonNull;

import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.UnionVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.ValueType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A union, whose branch the conditions choose. A lone branch without one is taken unless all its values are null. */
record Choice(String path, ValueType type, List<Branch> branches) implements Builder {
    private static final int NONE = -1;

    /** A branch, with a builder of the union's own vector. */
    record Branch(String path, boolean isNull, FlatRows.@Nullable Column condition, Builder builder) {}

    /** Builds a value as one branch of a {@link UnionVector}. */
    record Tagged(int tag, Builder value) implements Builder {
        @Override
        public void build(FlatRows rows, int[] group, Vector into, int at) {
            UnionVector union = (UnionVector) into;
            value.build(rows, group, union.branch(tag), union.choose(at, tag));
        }

        @Override
        public boolean hasValue(FlatRows rows, int row) {
            return value.hasValue(rows, row);
        }
    }

    @Override
    public void build(FlatRows rows, int[] group, Vector into, int at) {
        int chosen = branches.get(0).condition() == null ? byValues(rows, group) : byConditions(rows, group);
        if (chosen == NONE) {
            into.setNull(at);
        } else {
            branches.get(chosen).builder().build(rows, group, into, at);
        }
    }

    @Override
    public boolean hasValue(FlatRows rows, int row) {
        for (Branch branch : branches) {
            if (branch.builder().hasValue(rows, row) || (!branch.isNull() && isChosen(branch, rows, row))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isChosen(Branch branch, FlatRows rows, int row) {
        FlatRows.Values condition = branch.condition() == null ? null : rows.of(branch.condition());
        return condition != null && (condition.hasFailed(row) || isTrue(condition.vector(), row));
    }

    private int byValues(FlatRows rows, int[] group) {
        for (int row : group) {
            if (hasValue(rows, row)) {
                return 0;
            }
        }
        return NONE;
    }

    private int byConditions(FlatRows rows, int[] group) {
        Vector[] conditions = new Vector[branches.size()];
        Arrays.setAll(
                conditions,
                i -> rows.require(rows.of(requireNonNull(branches.get(i).condition())), group));
        int first = choose(rows, conditions, group[0]);
        for (int i = 1; i < group.length; i++) {
            int chosen = choose(rows, conditions, group[i]);
            if (chosen != first) {
                throw refusal(
                        rows,
                        group[i],
                        "the row chooses " + nameOf(chosen) + ", but " + FlatRows.placeOf(rows.batch(), group[0])
                                + ", which has the same keys, chooses " + nameOf(first),
                        "Make the rows agree.");
            }
        }
        return first;
    }

    private int choose(FlatRows rows, Vector[] conditions, int row) {
        int chosen = NONE;
        boolean unknown = true;
        for (int i = 0; i < conditions.length; i++) {
            unknown &= conditions[i].isNull(row);
            if (isTrue(conditions[i], row) && chosen != NONE) {
                throw refusal(
                        rows,
                        row,
                        "the row matches both " + nameOf(chosen) + " and " + nameOf(i),
                        "Make the conditions under 'when' exclude each other.");
            }
            chosen = isTrue(conditions[i], row) ? i : chosen;
        }
        // Among several branches, a row that is known to be none of them would lose its value as a null.
        boolean isOptional = conditions.length == 1
                && type.schema().getTypes().size() == 2
                && !branches.get(0).isNull();
        if (chosen == NONE && !(type.nullable() && (unknown || isOptional))) {
            throw refusal(
                    rows,
                    row,
                    "the row matches no branch",
                    "Add a condition for it under 'when'"
                            + (type.nullable() ? ", which may be one for " + path + ".null." : "."));
        }
        return chosen;
    }

    private static boolean isTrue(Vector condition, int row) {
        return !condition.isNull(row) && ((LongVector) condition).get(row) != 0;
    }

    private String nameOf(int branch) {
        return branch == NONE ? "null" : branches.get(branch).path();
    }

    private ValueException refusal(FlatRows rows, int row, String problem, String remedy) {
        return rows.blame(row, new ValueException(null, problem, remedy).inField(path));
    }
}
