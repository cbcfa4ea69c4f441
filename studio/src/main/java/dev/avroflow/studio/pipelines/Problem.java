package dev.avroflow.studio.pipelines;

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
        String message = workspace.describe(failure);
        Matcher place = placeIn(String.valueOf(failure.getMessage()), path);
        int line = place.lookingAt() && place.group(1) != null ? Integer.parseInt(place.group(1)) : 0;
        return new Problem(withoutPlace(message, path), line, null, null);
    }

    /** The message as a sentence, if it starts with a place in the file. */
    public static String withoutPlace(String message, String path) {
        Matcher place = placeIn(message, path);
        return place.lookingAt()
                ? message.substring(place.end(), place.end() + 1).toUpperCase(Locale.ROOT)
                        + message.substring(place.end() + 1)
                : message;
    }

    /** An error at the part that it names, if it names one. */
    public static Problem of(AvroflowException failure, Draft draft, Workspace workspace) {
        Problem problem = of(failure, draft.path(), workspace);
        Matcher place = placeIn(String.valueOf(failure.getMessage()), draft.path());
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

    private static Matcher placeIn(String message, String path) {
        return Pattern.compile(Pattern.quote(path) + "(?::(\\d{1,9})(?::(\\d{1,9}))?)?: (?=.)")
                .matcher(message);
    }
}
