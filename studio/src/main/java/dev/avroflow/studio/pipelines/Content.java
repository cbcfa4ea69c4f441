package dev.avroflow.studio.pipelines;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.avroflow.pipeline.file.PipelineFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Reads and changes a pipeline's content by id. The file's short forms count as the long ones, and stay short while
 * they can: one target is a list of one, a location is a map with {@code location}, a step's name is a map of it.
 */
final class Content {
    static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    static final JsonNode ABSENT = MissingNode.getInstance();
    static final String LOCATION = "location";

    private static final Pattern POSITION = Pattern.compile("\\d{1,9}");

    private Content() {}

    static JsonNode get(JsonNode root, String id) {
        JsonNode node = root;
        for (String segment : id.split("/", -1)) {
            node = isPosition(segment)
                    ? asList(node).path(Integer.parseInt(segment))
                    : asMap(node, segment).path(segment);
        }
        return node;
    }

    /** The content with a value changed. The change gets {@link #ABSENT} for none, and gives it to remove the value. */
    static JsonNode change(JsonNode root, String id, UnaryOperator<JsonNode> change) {
        int size = root.size();
        return inUsualOrder(change(root, List.of(id.split("/", -1)), change), size);
    }

    static ArrayNode asList(JsonNode node) {
        if (node instanceof ArrayNode list) {
            return list;
        }
        return isNothing(node) ? JSON.arrayNode() : JSON.arrayNode().add(node);
    }

    static boolean isNothing(JsonNode node) {
        return node.isMissingNode() || node.isNull();
    }

    private static JsonNode change(JsonNode node, List<String> path, UnaryOperator<JsonNode> change) {
        if (path.isEmpty()) {
            return change.apply(node);
        }
        String key = path.get(0);
        List<String> rest = path.subList(1, path.size());
        if (isPosition(key)) {
            ArrayNode list = asList(node);
            int index = Integer.parseInt(key);
            JsonNode item = change(list.path(index), rest, change);
            list.remove(index);
            if (!item.isMissingNode()) {
                list.insert(index, item);
            }
            return list.isEmpty()
                    ? ABSENT
                    : list.size() == 1 && !node.isArray() && !isNothing(node) ? list.get(0) : list;
        }
        ObjectNode map = asMap(node, key);
        JsonNode value = change(map.path(key), rest, change);
        if (value.isMissingNode()) {
            map.remove(key);
        } else {
            map.set(key, value);
        }
        return !node.isObject() && map.size() == 1 && map.has(LOCATION) ? map.get(LOCATION) : map;
    }

    private static ObjectNode asMap(JsonNode node, String key) {
        if (node instanceof ObjectNode map) {
            return map;
        }
        boolean isBareStep = node.asText().equals(key) && !key.equals(LOCATION);
        return isNothing(node) || isBareStep
                ? JSON.objectNode()
                : JSON.objectNode().set(LOCATION, node);
    }

    /** A key that is new at the top, and so last, moves to where the docs have it. */
    private static JsonNode inUsualOrder(JsonNode changed, int sizeBefore) {
        if (changed.size() <= sizeBefore) {
            return changed;
        }
        List<Map.Entry<String, JsonNode>> entries = new ArrayList<>(changed.properties());
        Map.Entry<String, JsonNode> added = entries.remove(entries.size() - 1);
        int rank = PipelineFile.KEYS.indexOf(added.getKey());
        int place = (int) entries.stream()
                .takeWhile(entry -> PipelineFile.KEYS.indexOf(entry.getKey()) <= rank)
                .count();
        entries.add(place, added);
        ObjectNode ordered = JSON.objectNode();
        entries.forEach(entry -> ordered.set(entry.getKey(), entry.getValue()));
        return ordered;
    }

    private static boolean isPosition(String segment) {
        return POSITION.matcher(segment).matches();
    }
}
