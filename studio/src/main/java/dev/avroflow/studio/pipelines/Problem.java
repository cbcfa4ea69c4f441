package dev.avroflow.studio.pipelines;

import dev.avroflow.engine.FlagsAsKeys;
import dev.avroflow.error.AvroflowException;
import dev.avroflow.studio.workspace.Workspace;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An error of the engine, at the place in the file that it names.
 *
 * @param message without that place
 * @param line 0 if it names none
 * @param key the setting that it is about, if that is known
 */
public record Problem(
        String message,
        int line,
        @Nullable String node,
        @Nullable String key) {
    /** An error in text that is not YAML. */
    static Problem of(AvroflowException failure, String path, Workspace workspace) {
        Matcher place = placeIn(failure, path);
        String message =
                workspace.hide(String.valueOf(FlagsAsKeys.explain(failure).getMessage()));
        if (!place.lookingAt()) {
            return new Problem(message, 0, null, null);
        }
        String rest = message.substring(message.startsWith(place.group()) ? place.end() : 0);
        return new Problem(
                rest.substring(0, 1).toUpperCase(Locale.ROOT) + rest.substring(1),
                place.group(1) == null ? 0 : Integer.parseInt(place.group(1)),
                null,
                null);
    }

    /** An error at the part that it names, if it names one. */
    public static Problem of(AvroflowException failure, Draft draft, Workspace workspace) {
        Problem problem = of(failure, draft.path(), workspace);
        Matcher place = placeIn(failure, draft.path());
        if (!place.lookingAt() || place.group(2) == null) {
            return problem;
        }
        List<String> path = draft.document().pathAt(problem.line(), Integer.parseInt(place.group(2)));
        return draft.diagram()
                .partAt(path)
                .map(part -> {
                    int depth = part.path().size() + (part.kind().isEmpty() ? 0 : 1);
                    return new Problem(
                            problem.message(), problem.line(), part.id(), path.size() > depth ? path.get(depth) : null);
                })
                .orElse(problem);
    }

    private static Matcher placeIn(AvroflowException failure, String path) {
        return Pattern.compile(Pattern.quote(path) + "(?::(\\d{1,9})(?::(\\d{1,9}))?)?: (?=.)")
                .matcher(String.valueOf(failure.getMessage()));
    }
}
