package dev.avroflow.expression.function;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.ListVector;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.operator.Regexes;
import dev.avroflow.expression.term.Computed;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Types;
import dev.avroflow.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;

/** Functions that take a regular expression, which must be the same for all rows. */
enum RegexFunctions implements SqlFunction {
    REGEXP_LIKE(
            "regexp_like(text, pattern)",
            "Whether the pattern matches anywhere. Start it with `(?i)` to ignore letter case.",
            "regexp_like('A-12', '^[A-Z]-\\d+$')"),
    REGEXP_EXTRACT(
            "regexp_extract(text, pattern[, group])",
            "The first match, or one of its groups; null if there is none.",
            "regexp_extract('id=42;', 'id=(\\d+)', 1)"),
    REGEXP_EXTRACT_ALL(
            "regexp_extract_all(text, pattern[, group])",
            "The array of all matches, or of one group of each.",
            "regexp_extract_all('1, 22', '\\d+')"),
    REGEXP_REPLACE(
            "regexp_replace(text, pattern, replacement)",
            "With every match replaced. `\\1` or `$1` stands for a group; `\\\\` and `\\$` for those characters.",
            "regexp_replace('Doe, Jo', '(\\w+), (\\w+)', '\\2 \\1')"),
    REGEXP_SPLIT(
            "regexp_split(text, pattern)",
            "The array of the parts between the matches that are not empty.",
            "regexp_split('a, b;c', '[,;] *')");

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Manual manual;

    RegexFunctions(String signature, String description, String example) {
        manual = new Manual(signature, description, example);
    }

    @Override
    public Manual manual() {
        return manual;
    }

    @Override
    public Term plan(Arguments arguments) {
        Pattern pattern = arguments.constant(1, Regexes::compile);
        List<Term> text = List.of(arguments.text(0));
        int group = this == REGEXP_REPLACE ? 0 : arguments.constant(2, 0, 0, pattern.groupCount());
        return switch (this) {
            case REGEXP_LIKE ->
                Computed.byValue(
                        Types.BOOLEAN,
                        text,
                        values -> pattern.matcher((String) values[0]).find());
            case REGEXP_EXTRACT ->
                Computed.byValue(Schemas.nullable(Types.STRING), text, values -> {
                    Matcher match = pattern.matcher((String) values[0]);
                    return match.find() ? match.group(group) : null;
                });
            case REGEXP_EXTRACT_ALL, REGEXP_SPLIT ->
                Computed.byRow(Schema.createArray(Types.STRING), text, (inputs, row, result) -> {
                    String whole = ((BytesVector) inputs[0]).getString(row);
                    ListVector parts = (ListVector) result;
                    for (String part :
                            this == REGEXP_SPLIT ? split(whole, pattern) : extractAll(whole, pattern, group)) {
                        int item = parts.extend(row, 1);
                        ((BytesVector) parts.items()).setString(item, part);
                    }
                });
            case REGEXP_REPLACE ->
                Computed.byValue(
                        Types.STRING,
                        List.of(text.get(0), arguments.text(2)),
                        values -> replace((String) values[0], pattern, (String) values[1]));
        };
    }

    /** Finds the next match. After an empty one, RE2/J would try between the halves of a surrogate pair. */
    private static boolean findNext(Matcher match, String text) {
        boolean found = match.find();
        while (found && match.start() < text.length() && Character.isLowSurrogate(text.charAt(match.start()))) {
            found = match.find(match.start() + 1);
        }
        return found;
    }

    private static List<String> extractAll(String text, Pattern pattern, int group) {
        List<String> all = new ArrayList<>();
        for (Matcher match = pattern.matcher(text); findNext(match, text); ) {
            all.add(Objects.requireNonNullElse(match.group(group), ""));
        }
        return all;
    }

    private static List<String> split(String text, Pattern pattern) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (Matcher match = pattern.matcher(text); findNext(match, text); ) {
            if (match.end() > match.start()) {
                parts.add(text.substring(start, match.start()));
                start = match.end();
            }
        }
        parts.add(text.substring(start));
        return text.isEmpty() ? List.of() : parts;
    }

    private static String replace(String text, Pattern pattern, String replacement) {
        StringBuilder changed = new StringBuilder();
        int start = 0;
        for (Matcher match = pattern.matcher(text); findNext(match, text); start = match.end()) {
            TextFunctions.checkGrowth((long) text.length() + replacement.length(), changed.length());
            expand(replacement, match, changed.append(text, start, match.start()));
        }
        return changed.append(text, start, text.length()).toString();
    }

    private static void expand(String replacement, Matcher match, StringBuilder into) {
        for (int i = 0; i < replacement.length(); i++) {
            char character = replacement.charAt(i);
            char next = i + 1 < replacement.length() ? replacement.charAt(i + 1) : ' ';
            if ((character == '\\' || character == '$') && next >= '0' && next <= '9') {
                if (next - '0' > match.groupCount()) {
                    throw new ValueException(
                            replacement, "refers to a group that the pattern lacks", "Write \\$ for a dollar sign.");
                }
                into.append(Objects.requireNonNullElse(match.group(replacement.charAt(++i) - '0'), ""));
            } else {
                into.append(character == '\\' && (next == '\\' || next == '$') ? replacement.charAt(++i) : character);
            }
        }
    }
}
