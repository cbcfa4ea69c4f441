package dev.avroflow.studio.wrangle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Context;
import dev.avroflow.error.UsageException;
import dev.avroflow.expression.Expressions;
import dev.avroflow.expression.syntax.Parser;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.SchemaOutline;
import dev.avroflow.schema.ValueType;
import org.apache.avro.Schema;

/** A top-level field of a sample, and the ways to write about it in a step. */
record Column(Schema row, Schema.Field field, Context context) {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    ValueType type() {
        return ValueType.of(field.schema());
    }

    Kind kind() {
        return type().kind();
    }

    /** Its name as the user sees it. */
    String name() {
        return Names.external(field);
    }

    /** Its name in an expression, or as a step's key. */
    String path() {
        return pathOf(field.name());
    }

    /** Whether the engine takes an expression about this column. */
    boolean allows(String expression) {
        try {
            Expressions.compile(Setting.of(expression, name()), row, context);
            return true;
        } catch (UsageException notForThisType) {
            return false;
        }
    }

    /** The key that sets a new column. It refuses a name that would overwrite another column. */
    String newColumn(String name) {
        if (row.getFields().stream()
                .anyMatch(other -> other.name().equalsIgnoreCase(name)
                        || Names.external(other).equalsIgnoreCase(name))) {
            throw new UsageException(
                    "There is a column '" + name + "' already. Choose another name, or rename that one first.");
        }
        return pathOf(name);
    }

    /** The step that gives this column a new value. */
    ObjectNode set(String expression) {
        return step("set", map().put(path(), expression));
    }

    static ObjectNode step(String name, JsonNode settings) {
        return map().set(name, settings);
    }

    static ObjectNode step(String name, String settings) {
        return map().put(name, settings);
    }

    static ObjectNode map() {
        return JSON.objectNode();
    }

    /** Text as a constant of an expression. */
    static String constant(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static String pathOf(String name) {
        return Names.isLegal(name) && Parser.isKeyword(name) ? '"' + name + '"' : SchemaOutline.quoted(name);
    }
}
