package dev.avroflow.fuzz;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The tokens, bracketed groups and lines of some sound texts, and values at the edges of their types. */
public final class Vocabulary {
    private static final Pattern TOKEN =
            Pattern.compile("\\d++(?:\\.\\d++)?|\\w++|'[^'\\n]{0,80}'|\"[^\"\\n]{0,80}\"| ++|.", Pattern.DOTALL);
    private static final List<String> NUMBERS = List.of(
            "0",
            "-0",
            "-0.0",
            "007",
            "0.1",
            ".5",
            "1.",
            "1e3",
            "1e-400",
            "1e400",
            "1e999999999",
            "1e-999999999",
            "0e999999999",
            "1e2147483648",
            "4.9e-324",
            "1.7976931348623157e308",
            "9007199254740993",
            "9223372036854775808",
            "9".repeat(38),
            "0." + "0".repeat(40) + "1",
            "12.50",
            "NaN",
            "-Infinity",
            "null",
            "true");
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "é",
            "😀",
            "\\ud800",
            "\\u0000",
            "\\",
            "%",
            "$1",
            "(",
            "(a*)*b",
            "[",
            "{}",
            "0000-00-00",
            "2023-02-29",
            "+999999999-12-31",
            "-999999999-01-01",
            "9999-12-31T23:59:59.999999999Z",
            "2024-03-31 02:30:00+18:00",
            "24:00:00",
            "P99999999999M",
            "1e999999999",
            "-9223372036854775808",
            "31 Feb 2024",
            "$(1,234.50)");

    private final Map<Character, List<String>> byKind = new HashMap<>();
    private final List<String> all;
    private final List<String> groups = new ArrayList<>(List.of("()", "[]", "{}"));
    private final List<String> lines;

    public Vocabulary(Collection<String> texts) {
        Set<String> distinct = new LinkedHashSet<>();
        for (String text : texts) {
            List<String> tokens = tokens(text);
            distinct.addAll(tokens);
            for (int at = 0; at < tokens.size(); at++) {
                int end = groupEnd(tokens, at);
                if (end > at + 1) {
                    groups.add(String.join("", tokens.subList(at, end)));
                }
            }
        }
        all = List.copyOf(distinct);
        all.forEach(token ->
                byKind.computeIfAbsent(kindOf(token), kind -> new ArrayList<>()).add(token));
        lines = texts.stream().flatMap(String::lines).toList();
    }

    static List<String> tokens(String text) {
        return TOKEN.matcher(text).results().map(token -> token.group()).toList();
    }

    /** The end of the brackets that open at the token or just after it, as a call's do; else the token's own. */
    static int groupEnd(List<String> tokens, int start) {
        int depth = 0;
        for (int at = start; at < tokens.size() && (depth > 0 || at < start + 2); at++) {
            switch (tokens.get(at)) {
                case "(", "[", "{" -> depth++;
                case ")", "]", "}" -> {
                    if (--depth <= 0) {
                        return depth == 0 ? at + 1 : start + 1;
                    }
                }
                default -> {}
            }
        }
        return start + 1;
    }

    static boolean isValue(String token) {
        return kindOf(token) != '.';
    }

    static boolean isLiteral(String token) {
        return isValue(token) && kindOf(token) != 'a';
    }

    String any(Mutator mutator) {
        return mutator.pick(all);
    }

    String group(Mutator mutator) {
        return mutator.pick(groups);
    }

    String line(Mutator mutator) {
        return mutator.pick(lines) + "\n";
    }

    /** Another number, word, quoted text or sign. */
    String like(String token, Mutator mutator) {
        char kind = kindOf(token);
        if ((kind == '0' && !mutator.oneIn(4)) || mutator.oneIn(12)) {
            return mutator.oneIn(2) ? mutator.pick(NUMBERS) : Long.toString(mutator.number(10));
        }
        if ((kind == '"' || kind == '\'') && mutator.oneIn(3)) {
            return kind + (mutator.oneIn(3) ? Long.toString(mutator.number(10)) : mutator.pick(TEXTS)) + kind;
        }
        return mutator.pick(byKind.getOrDefault(kind, all));
    }

    private static char kindOf(String token) {
        char first = token.isEmpty() ? '.' : token.charAt(0);
        if (Character.isLetterOrDigit(first)) {
            return Character.isDigit(first) ? '0' : 'a';
        }
        return token.length() > 1 && (first == '"' || first == '\'') ? first : '.';
    }
}
