package dev.avroflow.studio.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.avroflow.error.UsageException;
import dev.avroflow.schema.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How a further table is to be joined to the source.
 *
 * @param left the key among the rows so far; empty if none suggests itself
 * @param prefix what keeps the table's names apart from those so far; empty if none clash
 */
record JoinPlan(List<String> leftKeys, List<String> rightKeys, String left, String right, String prefix) {
    private static final Pattern KEY_LIKE = Pattern.compile("(?i).+(id|key|code|no|number)");

    /** With the keys that are given, or else those that names suggest. */
    static JoinPlan of(Schema rows, Schema side, String sideName, @Nullable String left, @Nullable String right) {
        List<String> leftKeys = keysOf(rows);
        List<String> rightKeys = keysOf(side);
        List<String> guess = guess(leftKeys, rightKeys, sideName);
        String ours = Objects.requireNonNullElse(left, guess.get(0));
        String theirs = Objects.requireNonNullElse(right, guess.get(1));
        boolean clashes = side.getFields().stream()
                .map(Schema.Field::name)
                .anyMatch(name -> rows.getField(name) != null && !(name.equals(ours) && name.equals(theirs)));
        return new JoinPlan(leftKeys, rightKeys, ours, theirs, clashes ? Names.legal(sideName) + "_" : "");
    }

    JsonNode step(ObjectNode side, String type) {
        if (left.isEmpty() || right.isEmpty()) {
            throw new UsageException("Choose the key on both sides.");
        }
        ObjectNode step = JsonNodeFactory.instance.objectNode();
        ObjectNode join = step.putObject("join").set("from", side.size() == 1 ? side.path("location") : side);
        join.put("type", type).put("on", left + " = " + right);
        if (!prefix.isEmpty()) {
            join.put("prefix", prefix);
        }
        return step;
    }

    private static List<String> keysOf(Schema schema) {
        Sources sources = new Sources(schema, false);
        return sources.leaves(sources.rows(), false).stream()
                .filter(value -> !value.part().type.kind().isNested())
                .map(Sources.Value::expression)
                .toList();
    }

    /** A key of one name on both sides, or else an id and what looks like a reference to it. */
    private static List<String> guess(List<String> left, List<String> right, String sideName) {
        Set<String> theirs = new HashSet<>(right);
        Stream<List<String>> shared = left.stream()
                .filter(key -> KEY_LIKE.matcher(key).matches() && theirs.contains(key))
                .map(key -> List.of(key, key));
        Stream<List<String>> toSide = left.stream()
                .filter(key -> theirs.contains("id")
                        && key.endsWith("_id")
                        && sideName.startsWith(key.substring(0, key.length() - "_id".length())))
                .map(key -> List.of(key, "id"));
        Stream<List<String>> fromSide = right.stream()
                .filter(key -> key.endsWith("_id") && left.contains("id"))
                .map(key -> List.of("id", key));
        return Stream.of(shared, toSide, fromSide)
                .flatMap(pairs -> pairs)
                .findFirst()
                .orElse(List.of("", ""));
    }
}
