package dev.avroflow.studio.wrangle;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.avroflow.config.Setting;
import dev.avroflow.expression.type.TypeNames;
import dev.avroflow.schema.Kind;
import dev.avroflow.studio.pipelines.FormField;
import dev.avroflow.studio.pipelines.Shape;
import java.util.ArrayList;
import java.util.List;

/** The actions that change a column's type, values or name. */
final class Changing {
    private static final String TYPE = "Change type";
    private static final String TEXT = "Change text";

    private Changing() {}

    static List<ColumnAction> of(Column column) {
        List<ColumnAction> actions = new ArrayList<>();
        for (String type : TypeNames.NAMES) {
            if (!column.type().name().equals(type) && column.allows(cast(column, type))) {
                actions.add(
                        type.equals("decimal")
                                ? decimal(column)
                                : ColumnAction.of(TYPE, type, column.set(cast(column, type))));
            }
        }
        if (column.kind() == Kind.STRING) {
            actions.add(byPattern(column, "date", "dd/MM/yyyy"));
            actions.add(byPattern(column, "timestamp", "dd/MM/yyyy HH:mm"));
            actions.add(ColumnAction.of(TEXT, "Trim spaces", column.set("trim(" + column.path() + ")")));
            actions.add(ColumnAction.of(TEXT, "Upper case", column.set("upper(" + column.path() + ")")));
            actions.add(ColumnAction.of(TEXT, "Lower case", column.set("lower(" + column.path() + ")")));
        }
        if (column.type().nullable() && !column.kind().isNested()) {
            actions.add(ColumnAction.asking(
                    "",
                    "Fill nulls",
                    List.of(Answers.text("value", "Value", "")),
                    answers -> column.set(
                            "coalesce(" + column.path() + ", " + Column.constant(answers.text("value")) + ")")));
        }
        FormField expression = FormField.of("expression", "Expression", Shape.CODE)
                .help("SQL, which may use any column.")
                .showing(TextNode.valueOf(column.path()));
        actions.add(ColumnAction.asking(
                "", "Compute", List.of(expression), answers -> column.set(answers.required("expression"))));
        return actions;
    }

    static List<ColumnAction> ofName(Column column) {
        return List.of(
                ColumnAction.asking(
                        "",
                        "Rename",
                        List.of(Answers.text("name", "New name", column.name())),
                        answers -> Column.step("rename", Column.map().put(column.path(), answers.required("name")))),
                ColumnAction.of("", "Drop", Column.step("drop", column.path())));
    }

    private static ColumnAction decimal(Column column) {
        List<FormField> fields = List.of(
                Answers.text("digits", "Digits in all", "18"),
                Answers.text("places", "Digits after the point", "2")
                        .help("A value with more is refused, not rounded."));
        return ColumnAction.asking(
                TYPE,
                "decimal",
                fields,
                answers -> column.set(
                        cast(column, "decimal(" + count(answers, "digits") + ", " + count(answers, "places") + ")")));
    }

    private static long count(Answers answers, String key) {
        return Setting.of(answers.required(key), "The " + key).number(0, Integer.MAX_VALUE);
    }

    private static ColumnAction byPattern(Column column, String type, String example) {
        FormField pattern = Answers.text("pattern", "Pattern", example)
                .help("y is the year, M the month, d the day, H the hour, m the minute and s the second.");
        return ColumnAction.asking(
                TYPE,
                type + " by a pattern",
                List.of(pattern),
                answers -> column.set("parse_" + type + "(" + column.path() + ", "
                        + Column.constant(answers.required("pattern")) + ")"));
    }

    private static String cast(Column column, String type) {
        return "cast(" + column.path() + " as " + type + ")";
    }
}
