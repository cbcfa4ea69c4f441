package dev.avroflow.studio.wrangle;

import dev.avroflow.schema.Kind;
import dev.avroflow.studio.pipelines.FormField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The actions that keep, remove or refuse rows by a column's value. */
final class Conditions {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    /**
     * A test of a column, {@code %1$s}, against a value, {@code %2$s}.
     *
     * @param opposite true wherever the test is not, nulls included; null if it has no short form
     */
    private record Test(
            String label, String holds, @Nullable String opposite) {}

    private static final List<Test> TESTS = List.of(
            new Test("equals", "%1$s = %2$s", "%1$s is distinct from %2$s"),
            new Test("does not equal", "%1$s is distinct from %2$s", "%1$s is not distinct from %2$s"),
            new Test("is less than", "%1$s < %2$s", null),
            new Test("is at most", "%1$s <= %2$s", null),
            new Test("is greater than", "%1$s > %2$s", null),
            new Test("is at least", "%1$s >= %2$s", null),
            new Test("contains", "contains(%1$s, %2$s)", null),
            new Test("starts with", "starts_with(%1$s, %2$s)", null),
            new Test("matches the regular expression", "regexp_like(%1$s, %2$s)", null),
            new Test(
                    "does not match the regular expression",
                    "regexp_like(%1$s, %2$s) is not true",
                    "regexp_like(%1$s, %2$s)"),
            new Test("has no elements", "coalesce(cardinality(%1$s), 0) = 0", "cardinality(%1$s) > 0"),
            new Test("is null", "%1$s is null", "%1$s is not null"),
            new Test("is not null", "%1$s is not null", "%1$s is null"));

    private final Column column;
    private final Map<String, Test> tests = new LinkedHashMap<>();

    private Conditions(Column column) {
        this.column = column;
        // A nested value has no constant to compare with. For any other, the column stands in for one of its type.
        String probe = column.kind() == Kind.STRING ? "''" : column.path();
        TESTS.stream()
                .filter(test -> !(column.kind().isNested() && takesValue(test))
                        && column.allows(test.holds().formatted(column.path(), probe)))
                .forEach(test -> tests.put(test.label(), test));
    }

    static List<ColumnAction> of(Column column) {
        Conditions conditions = new Conditions(column);
        List<FormField> fields = List.of(
                Answers.choice("test", "Where " + column.name(), conditions.tests.keySet()),
                Answers.text("value", "Value", "")
                        .help("Without quotes. A test for null needs none.")
                        .offers(List.of(
                                column.kind() == Kind.ENUM
                                        ? column.type().value().getEnumSymbols()
                                        : List.of())));
        FormField reason = Answers.text("reason", "Reason", "").help("It is written beside each refused record.");
        return List.of(
                ColumnAction.asking(
                        "Filter", "Keep rows", fields, answers -> Column.step("where", conditions.holds(answers))),
                ColumnAction.asking(
                        "Filter", "Remove rows", fields, answers -> Column.step("where", conditions.fails(answers))),
                ColumnAction.asking(
                        "",
                        "Send to errors",
                        Stream.concat(fields.stream(), Stream.of(reason)).toList(),
                        answers -> Column.step(
                                "require",
                                Column.map()
                                        .put("check", conditions.fails(answers))
                                        .put("message", conditions.reason(answers)))));
    }

    private String holds(Answers answers) {
        return answers.choice("test", tests).holds().formatted(column.path(), constant(answers));
    }

    private String fails(Answers answers) {
        String opposite = answers.choice("test", tests).opposite();
        return opposite == null
                ? "(" + holds(answers) + ") is not true"
                : opposite.formatted(column.path(), constant(answers));
    }

    private String reason(Answers answers) {
        Test test = answers.choice("test", tests);
        return answers.text("reason").isBlank()
                ? column.name() + " " + test.label() + (takesValue(test) ? " " + constant(answers) : "")
                : answers.text("reason");
    }

    private String constant(Answers answers) {
        String value = answers.text("value");
        return column.kind().isNumber()
                        && column.kind() != Kind.FLOAT
                        && NUMBER.matcher(value.strip()).matches()
                ? value.strip()
                : Column.constant(value);
    }

    private static boolean takesValue(Test test) {
        return test.holds().contains("%2$s");
    }
}
