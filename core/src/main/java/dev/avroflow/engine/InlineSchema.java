package dev.avroflow.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.avroflow.config.Setting;
import dev.avroflow.schema.Names;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns a schema that is written as maps and lists, in a pipeline file, into JSON. */
final class InlineSchema {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final Pattern LITERAL = Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private InlineSchema() {}

    /** The setting as JSON text if it spells a schema out, and as it is if it is text or lists schema files. */
    static Setting asText(Setting reference) {
        boolean spelledOut = reference.isMap()
                || (reference.isList()
                        && reference.items().stream()
                                .anyMatch(item -> item.isMap() || Names.PRIMITIVES.contains(item.text())));
        return spelledOut ? Setting.of(definition(reference).toString(), reference.place()) : reference;
    }

    /** Types and names, in which a bare null, true or 7 is a word like any other. */
    private static JsonNode definition(Setting setting) {
        if (setting.isList()) {
            return array(setting, InlineSchema::definition);
        }
        if (!setting.isMap()) {
            return setting.isNull() ? JSON.nullNode() : JSON.textNode(setting.text());
        }
        ObjectNode object = JSON.objectNode();
        setting.entries()
                .forEach((key, entry) -> object.set(
                        key,
                        switch (key) {
                            case "type",
                                    "items",
                                    "values",
                                    "fields",
                                    "name",
                                    "namespace",
                                    "aliases",
                                    "symbols",
                                    "doc" -> definition(entry);
                            case "size", "precision", "scale" -> JSON.numberNode(entry.number(0, Integer.MAX_VALUE));
                            default -> value(entry);
                        }));
        return object;
    }

    /** A default or a property. */
    private static JsonNode value(Setting setting) {
        if (setting.isList()) {
            return array(setting, InlineSchema::value);
        }
        if (setting.isMap()) {
            ObjectNode object = JSON.objectNode();
            setting.entries().forEach((key, entry) -> object.set(key, value(entry)));
            return object;
        }
        if (setting.meansNull()) {
            return JSON.nullNode();
        }
        return setting.isBare() && LITERAL.matcher(setting.text()).matches()
                ? JSON.rawValueNode(new RawValue(setting.text()))
                : JSON.textNode(setting.text());
    }

    private static ArrayNode array(Setting list, Function<Setting, JsonNode> item) {
        return JSON.arrayNode().addAll(list.items().stream().map(item).toList());
    }
}
