package dev.avroflow.json.read;

import static java.util.Objects.requireNonNull;

import dev.avroflow.batch.UnionVector;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.ValueType;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the branch of a value that does not name it: the first that would have been written just so, or else the first
 * that holds it without loss. Branches of the value's own kind come before those that would convert it.
 */
final class PlainUnionReader implements ValueAction<JsonCursor> {
    private final ValueType type;
    private final List<ValueAction<JsonCursor>> branches;
    private final Map<Token, int[]> candidates = new EnumMap<>(Token.class);

    /** A union at a place in the text. */
    private record Trial(PlainUnionReader union, int at, boolean verbatim) {}

    /** How a trial succeeded. */
    private record Choice(int tag, boolean verbatim) {}

    PlainUnionReader(ValueType type, List<ValueAction<JsonCursor>> branches) {
        this.type = type;
        this.branches = branches;
        List<Token> kinds = type.branches().stream()
                .map(branch -> Token.of(ValueType.of(branch), false))
                .toList();
        for (Token token : Token.values()) {
            IntStream natural = IntStream.range(0, kinds.size()).filter(tag -> kinds.get(tag) == token);
            IntStream converting = IntStream.range(0, kinds.size())
                    .filter(tag -> kinds.get(tag) != token && kinds.get(tag).isScalar() && token.isScalar());
            candidates.put(token, IntStream.concat(natural, converting).toArray());
        }
    }

    @Override
    public void run(JsonCursor json, Vector into, int row) {
        Token token = Token.startingWith(json.peek());
        int[] tags = requireNonNull(candidates.get(token));
        UnionVector union = (UnionVector) into;
        if (tags.length == 0) {
            throw json.mismatch(type.name(), "Add a branch for it to the union.");
        } else if (tags.length == 1) {
            read(json, tags[0], union, row);
        } else if (token.isScalar()) {
            choose(json, tags, union, row);
        } else {
            chooseOnce(json, tags, union, row);
        }
    }

    // Without a memory, unions within unions would take time exponential in their depth.
    private void chooseOnce(JsonCursor json, int[] tags, UnionVector union, int row) {
        Map<Object, Object> trials = json.trials != null ? json.trials : new HashMap<>();
        json.trials = trials;
        Trial trial = new Trial(this, json.at, json.verbatim);
        Object known = trials.get(trial);
        if (known instanceof Choice choice) {
            json.verbatim = choice.verbatim();
            read(json, choice.tag(), union, row);
            json.verbatim = trial.verbatim();
        } else if (known != null) {
            throw json.mismatch(type.name(), "Mend the value, or add a branch for it.");
        } else {
            trials.put(trial, false);
            trials.put(trial, choose(json, tags, union, row));
        }
    }

    private Choice choose(JsonCursor json, int[] tags, UnionVector union, int row) {
        int start = json.at;
        int depth = json.depth;
        boolean outer = json.verbatim;
        ValueException nearest = null;
        int furthest = -1;
        for (int attempt = 0; attempt < (outer ? 1 : 2) * tags.length; attempt++) {
            Choice choice = new Choice(tags[attempt % tags.length], attempt < tags.length);
            json.at = start;
            json.depth = depth;
            json.verbatim = choice.verbatim();
            try {
                read(json, choice.tag(), union, row);
                return choice;
            } catch (ValueException refusal) {
                if (choice.verbatim() == outer && json.at > furthest) {
                    furthest = json.at;
                    nearest = refusal;
                }
            } finally {
                json.verbatim = outer;
            }
        }
        json.at = furthest;
        throw requireNonNull(nearest);
    }

    private void read(JsonCursor json, int tag, UnionVector union, int row) {
        int offset = union.choose(row, tag);
        branches.get(tag).run(json, union.branch(tag), offset);
    }
}
