package dev.avroflow.studio.pipelines;

import com.fasterxml.jackson.databind.JsonNode;
import dev.avroflow.pipeline.file.EditorSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The installed steps, as the engine describes them in the JSON Schema of pipeline files. */
final class StepKinds {
    private static final JsonNode STEPS = load();

    /** An entry of the menu that adds a step. */
    record StepKind(String name, String description) {}

    private StepKinds() {}

    static List<StepKind> all() {
        return STEPS.propertyStream()
                .filter(entry -> isOwnKey(entry.getKey()))
                .map(entry -> new StepKind(
                        entry.getKey(), entry.getValue().path("description").asText()))
                .toList();
    }

    /** A step's schema; a missing node for a step that is not installed. */
    static JsonNode describe(String name) {
        return STEPS.path(name);
    }

    /** Whether a key is more than YAML's merge key or another key's second spelling. */
    static boolean isOwnKey(String key) {
        return !key.equals("<<") && !key.contains("-");
    }

    private static JsonNode load() {
        try {
            return EditorSchema.of(List.of()).at("/definitions/stepWithSettings/properties");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
