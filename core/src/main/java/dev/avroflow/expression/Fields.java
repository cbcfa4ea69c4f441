package dev.avroflow.expression;

import dev.avroflow.error.Suggestions;
import dev.avroflow.expression.syntax.Segment;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the fields and branches that paths name, and makes fields under new names. */
public final class Fields {
    private Fields() {}

    /** The field of that name, name outside Avro or alias; failing those, the only one that differs in letter case. */
    public static Schema.@Nullable Field find(Schema record, Segment.Name name) {
        Schema.Field exact = record.getField(name.name());
        if (exact != null) {
            return exact;
        }
        List<Schema.Field> alike = new ArrayList<>();
        for (Schema.Field field : record.getFields()) {
            if (Names.external(field).equals(name.name()) || field.aliases().contains(name.name())) {
                return field;
            } else if (!name.quoted()
                    && (field.name().equalsIgnoreCase(name.name())
                            || Names.external(field).equalsIgnoreCase(name.name()))) {
                alike.add(field);
            }
        }
        return alike.size() == 1 ? alike.get(0) : null;
    }

    /** As {@link #find}, with an error that suggests the near name. */
    public static Schema.Field require(Schema record, Segment.Name name) {
        Schema.Field field = find(record, name);
        if (field == null) {
            List<String> names =
                    record.getFields().stream().map(Names::external).toList();
            throw name.place()
                    .error("there is no field '" + name.name() + "' in " + record.getName() + ". "
                            + Suggestions.didYouMean(name.name(), names)
                            + quotingHint(name, names));
        }
        return field;
    }

    /** The position among the branches of the one with that full name, short name, alias or logical type; or -1. */
    public static int branch(List<Schema> branches, Segment.Name name) {
        List<Integer> matches = new ArrayList<>();
        for (int tag = 0; tag < branches.size(); tag++) {
            Schema branch = branches.get(tag);
            if (branch.getFullName().equals(name.name())) {
                return tag;
            } else if (branch.getName().equals(name.name())
                    || name.name().equals(branch.getProp("logicalType"))
                    || hasAlias(branch, name.name())) {
                matches.add(tag);
            }
        }
        if (matches.size() > 1) {
            throw name.place()
                    .error("several branches are called '" + name.name() + "'. Give the full name in double quotes: \""
                            + branches.get(matches.get(0)).getFullName() + "\".");
        }
        return matches.isEmpty() ? -1 : matches.get(0);
    }

    /** A field with the doc and properties of its origin, if it has one. Under a new name it loses its aliases. */
    public static Schema.Field of(Schema.@Nullable Field origin, String name, Schema type) {
        if (origin == null) {
            return Names.fields(List.of(name), List.of(type)).get(0);
        }
        if (!name.equals(Names.external(origin))) {
            return Schemas.renamedField(origin, name, type);
        }
        // A copy would give an optional field a default that it did not have.
        return type.equals(origin.schema()) && !origin.hasDefaultValue()
                ? Schemas.unvalidated(() -> new Schema.Field(origin, type))
                : Schemas.copyField(origin, origin.name(), type);
    }

    private static String quotingHint(Segment.Name typed, List<String> names) {
        for (String name : names) {
            if (!typed.quoted() && name.startsWith(typed.name()) && !Names.isLegal(name)) {
                return " Write \"" + name + "\" in double quotes.";
            }
        }
        return typed.quoted() ? " Text goes in single quotes." : "";
    }

    private static boolean hasAlias(Schema type, String name) {
        return Schemas.isNamed(type)
                && type.getAliases().stream().anyMatch(alias -> alias.equals(name) || alias.endsWith("." + name));
    }
}
