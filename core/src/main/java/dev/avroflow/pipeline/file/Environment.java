package dev.avroflow.pipeline.file;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The variables that a pipeline may read as {@code ${env.NAME}}. It remembers those read, to keep them out of messages. */
public final class Environment {
    /** Shorter values, such as 1 or prod, would match by chance. They are hidden only if their name says secret. */
    private static final int SHORTEST_HIDDEN = 8;

    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)pass|pwd?($|_)|secret|token|key|credential|auth|salt|pin$");

    private final Map<String, String> variables;
    private final Map<String, String> namesByValue =
            new TreeMap<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    public Environment(Map<String, String> variables) {
        this.variables = variables;
    }

    synchronized Optional<String> read(String name) {
        Optional<String> value = Optional.ofNullable(variables.get(name));
        value.filter(text -> text.length() >= SHORTEST_HIDDEN
                        || (!text.isBlank() && SECRET_NAME.matcher(name).find()))
                .ifPresent(text -> namesByValue.put(text, name));
        return value;
    }

    /** The text with {@code ${env.NAME}} in place of each value that was read. */
    public synchronized String hide(String text) {
        if (namesByValue.isEmpty()) {
            return text;
        }
        return Pattern.compile(
                        namesByValue.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|")))
                .matcher(text)
                .replaceAll(value -> Matcher.quoteReplacement("${env." + namesByValue.get(value.group()) + "}"));
    }
}
