package dev.avroflow.studio.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.avroflow.error.Secrets;
import dev.avroflow.studio.pipelines.Draft;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline as the mapping screen shows it: a source, the tables joined to it, and a tab for each mapping.
 *
 * @param text the text that it is the layout of, since the ids of its nodes hold for no other
 * @param joins those that come before every mapping
 */
record Layout(String text, String source, List<Join> joins, List<Tab> tabs) {
    record Join(String node, String name) {}

    /** @param target the id of the target whose steps it is among; null for a step that all targets share */
    record Tab(
            String node, String kind, String name, @Nullable String target, String location, String mode) {}

    static Layout of(Draft draft) {
        List<Join> joins = draft.diagram().trunk().subList(1, joinPosition(draft) + 1).stream()
                .filter(step -> step.kind().equals("join"))
                .map(join -> new Join(join.id(), nameOf(draft, join.id() + "/join/from")))
                .toList();
        List<Tab> tabs = new ArrayList<>();
        for (var step : draft.diagram().trunk()) {
            if (DrawnStep.isDrawable(step.kind())) {
                tabs.add(new Tab(step.id(), step.kind(), step.kind(), null, "", ""));
            }
        }
        for (var branch : draft.diagram().branches()) {
            String target = branch.get(branch.size() - 1).id();
            JsonNode endpoint = draft.get(target);
            branch.stream()
                    .filter(step -> DrawnStep.isDrawable(step.kind()))
                    .forEach(step -> tabs.add(new Tab(
                            step.id(),
                            step.kind(),
                            nameOf(draft, target),
                            target,
                            locationOf(endpoint),
                            endpoint.path("mode").asText("create"))));
        }
        return new Layout(draft.text(), nameOf(draft, "from"), joins, tabs);
    }

    /** A table's name, or a file's. */
    static String nameOf(Draft draft, String endpoint) {
        JsonNode written = draft.get(endpoint);
        return written.path("table").asText(locationOf(written).replaceFirst(".*/(?=.)", ""));
    }

    /** Where among the shared steps a join goes: before the first mapping. */
    static int joinPosition(Draft draft) {
        return (int) draft.diagram().trunk().stream()
                .skip(1)
                .takeWhile(step -> !DrawnStep.isDrawable(step.kind()))
                .count();
    }

    /** A location that was picked in the workspace, as the pipeline must spell it. */
    static ObjectNode endpoint(Draft draft, JsonNode picked) {
        ObjectNode endpoint = JsonNodeFactory.instance
                .objectNode()
                .put("location", draft.locate(picked.path("location").asText()));
        picked.forEachEntry(endpoint::putIfAbsent);
        return endpoint;
    }

    private static String locationOf(JsonNode endpoint) {
        JsonNode location = endpoint.isObject() ? endpoint.path("location") : endpoint;
        return Secrets.mask((location.isArray() ? location.path(0) : location).asText(""));
    }
}
