package dev.avroflow.evolution;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.SchemaOutline;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The changes from one schema to another. They are judged for any reader that follows Avro's resolution, and beyond
 * it by whether values keep their meaning. A named type is compared once, at the first place that uses it.
 */
public final class SchemaDiff {
    private static final String NEW_FIELD = "Keep the field as it was, and add a new one with a default.";
    private static final Set<String> MEANING = Set.of("logicalType", "precision", "scale");

    private final List<Change> changes = new ArrayList<>();
    private final Set<List<String>> compared = new HashSet<>();

    public SchemaDiff(Schema before, Schema after) {
        compare("", before, after);
    }

    /** In the order of the new schema, with what was removed from a record after its other changes. */
    public List<Change> changes() {
        return Collections.unmodifiableList(changes);
    }

    public Compatibility compatibility() {
        return changes.stream().map(Change::compatibility).reduce(Compatibility.FULL, Compatibility::and);
    }

    public String toJson() {
        ObjectNode json = new ObjectMapper()
                .createObjectNode()
                .put("compatibility", compatibility().toString());
        var list = json.putArray("changes");
        for (Change change : changes) {
            list.addObject()
                    .put("path", change.path())
                    .put("change", change.description())
                    .put("compatibility", change.compatibility().toString())
                    .put("advice", change.advice());
        }
        return json.toPrettyString();
    }

    private void compare(String path, Schema before, Schema after) {
        if (before.isNullable() && !after.isNullable()) {
            add(path, "no longer takes null", Compatibility.FORWARD, "Keep null in the union: old data may hold it.");
        } else if (!before.isNullable() && after.isNullable()) {
            add(path, "now takes null", Compatibility.BACKWARD, "Update the readers before any null is written.");
        }
        List<Schema> was = Schemas.branches(before);
        List<Schema> is = Schemas.branches(after);
        if (was.size() == 1 && is.size() == 1) {
            compareBranch(path, was.get(0), is.get(0));
        } else {
            compareUnion(path, was, is);
        }
    }

    private void compareUnion(String path, List<Schema> was, List<Schema> is) {
        IdentityHashMap<Schema, Schema> origins = pair(
                is,
                was,
                List.of(
                        (now, old) -> now.getType() == old.getType()
                                && now.getFullName().equals(old.getFullName()),
                        (now, old) -> now.getType() == old.getType()
                                && (Readability.answersTo(now, old) || Readability.answersTo(old, now))));
        for (Schema branch : is) {
            Schema origin = origins.get(branch);
            if (origin != null) {
                compareBranch(within(path, Names.ofBranch(branch, is)), origin, branch);
            } else {
                add(
                        path,
                        "branch added: " + ValueType.of(branch),
                        Compatibility.of(true, isPromoted(branch, was)),
                        "Update the readers before such a value is written.");
            }
        }
        for (Schema branch : unpaired(was, origins)) {
            add(
                    path,
                    "branch removed: " + ValueType.of(branch),
                    Compatibility.of(isPromoted(branch, is), true),
                    "Keep the branch: old data may hold it.");
        }
    }

    /** Whether the first branch that resolution would pick for a writer's type reads it rightly. */
    private static boolean isPromoted(Schema writer, List<Schema> readers) {
        return readers.stream()
                .filter(reader -> reader.getType() != writer.getType() && Readability.resolves(reader, writer))
                .findFirst()
                .filter(reader -> Readability.reads(reader, writer))
                .isPresent();
    }

    private void compareBranch(String path, Schema before, Schema after) {
        boolean sameType = before.getType() == after.getType();
        if (sameType && Schemas.isNamed(after)) {
            if (!compared.add(List.of(before.getFullName(), after.getFullName()))) {
                return;
            }
            compareNames(path, before, after);
        }
        if (!compareMeaning(path, ValueType.of(before), ValueType.of(after))) {
            compareNotes(path, before, after, before.getDoc(), after.getDoc());
        }
        if (sameType) {
            switch (after.getType()) {
                case RECORD -> compareFields(path, before, after);
                case ENUM -> compareSymbols(path, before, after);
                case ARRAY -> compare(path + "[*]", before.getElementType(), after.getElementType());
                case MAP -> compare(path + "[*]", before.getValueType(), after.getValueType());
                default -> {}
            }
        }
    }

    private void compareNames(String path, Schema before, Schema after) {
        if (!before.getFullName().equals(after.getFullName())) {
            boolean backward = Readability.answersTo(after, before);
            boolean forward = Readability.answersTo(before, after);
            String advice = !backward
                    ? "Add \"aliases\": [\"" + before.getFullName() + "\"] to the type."
                    : !forward
                            ? "Update the readers first: only they know the alias."
                            : "Generated classes move, and some readers match a union's branches by full name.";
            add(
                    path,
                    "type renamed from " + before.getFullName() + " to " + after.getFullName(),
                    Compatibility.of(backward, forward),
                    advice);
        } else if (!before.getAliases().equals(after.getAliases())) {
            add(path, "the type's aliases changed", Compatibility.FULL, "");
        }
    }

    /** Returns whether the encoding, or what it means, has changed. */
    private boolean compareMeaning(String path, ValueType before, ValueType after) {
        Schema was = before.value();
        Schema is = after.value();
        boolean sameEncoding = was.getType() == is.getType()
                && (is.getType() != Schema.Type.FIXED || was.getFixedSize() == is.getFixedSize());
        if (sameEncoding
                && before.kind() == after.kind()
                && before.scale() == after.scale()
                && before.precision() == after.precision()) {
            return false;
        }
        boolean sameType = was.getType() == is.getType();
        boolean backward = sameType ? sameEncoding : Readability.resolves(is, was);
        boolean forward = sameType ? sameEncoding : Readability.resolves(was, is);
        Compatibility compatibility = Compatibility.of(
                backward && Readability.keepsMeaning(after, before),
                forward && Readability.keepsMeaning(before, after));
        String description = before.name().equals(after.name())
                ? before.name() + " is now stored as " + storage(is) + ", not " + storage(was)
                : "type changed from " + before.name() + " to " + after.name();
        add(path, description, compatibility, typeAdvice(before, after, compatibility, backward || forward));
        return true;
    }

    private static String storage(Schema type) {
        return type.getType() == Schema.Type.FIXED
                ? "fixed(" + type.getFixedSize() + ")"
                : type.getType().getName();
    }

    private static String typeAdvice(ValueType before, ValueType after, Compatibility compatibility, boolean resolves) {
        boolean rounds = after.kind() == Kind.FLOAT
                ? before.kind().isInteger()
                : after.kind() == Kind.DOUBLE && before.kind() == Kind.LONG;
        return switch (compatibility) {
            case NONE ->
                resolves
                        ? "Most readers would give wrong values, and no error. " + NEW_FIELD
                                + " Or rewrite the data with 'avroflow copy --schema'."
                        : NEW_FIELD;
            case BACKWARD ->
                "Update the readers first."
                        + (rounds ? " Large whole numbers lose digits as " + after.name() + "." : "");
            case FORWARD -> "Old values may not fit. Keep the wider type.";
            case FULL ->
                Readability.isPlain(before) && Readability.isPlain(after)
                        ? "Bytes that are not UTF-8 cannot be read as a string."
                        : "The stored values stay the same: check that they mean the same to both sides.";
        };
    }

    private void compareSymbols(String path, Schema before, Schema after) {
        List<String> added = after.getEnumSymbols().stream()
                .filter(symbol -> !before.hasEnumSymbol(symbol))
                .toList();
        List<String> removed = before.getEnumSymbols().stream()
                .filter(symbol -> !after.hasEnumSymbol(symbol))
                .toList();
        String oldDefault = before.getEnumDefault();
        String newDefault = after.getEnumDefault();
        if (!added.isEmpty()) {
            add(
                    path,
                    "symbols added: " + String.join(", ", added),
                    Compatibility.of(true, oldDefault != null),
                    oldDefault != null
                            ? "Old readers get " + oldDefault + " instead."
                            : "Update the readers first, or give their enum a default.");
        }
        if (!removed.isEmpty()) {
            add(
                    path,
                    "symbols removed: " + String.join(", ", removed),
                    Compatibility.of(newDefault != null, true),
                    newDefault != null
                            ? "Old values are read as " + newDefault + "."
                            : "Keep them, or give the enum a default.");
        }
        if (added.isEmpty() && removed.isEmpty() && !before.getEnumSymbols().equals(after.getEnumSymbols())) {
            add(path, "symbols reordered", Compatibility.FULL, "Their sort order changes.");
        }
        if (!Objects.equals(oldDefault, newDefault)) {
            add(
                    path,
                    "the enum's default changed from " + shown(oldDefault) + " to " + shown(newDefault),
                    Compatibility.FULL,
                    "");
        }
    }

    private void compareFields(String path, Schema before, Schema after) {
        IdentityHashMap<Schema.Field, Schema.Field> origins = new IdentityHashMap<>();
        after.getFields().stream()
                .filter(field -> before.getField(field.name()) != null)
                .forEach(field -> origins.put(field, before.getField(field.name())));
        List<Schema.Field> fresh = after.getFields().stream()
                .filter(field -> !origins.containsKey(field))
                .toList();
        origins.putAll(pair(
                fresh,
                unpaired(before.getFields(), origins),
                List.of(
                        (now, old) -> now.aliases().contains(old.name()),
                        (now, old) -> old.aliases().contains(now.name()))));
        List<Schema.Field> removed = unpaired(before.getFields(), origins);

        List<Integer> order = new ArrayList<>();
        for (Schema.Field field : after.getFields()) {
            Schema.Field origin = origins.get(field);
            if (origin == null) {
                added(within(path, field.name()), field, removed);
            } else {
                order.add(origin.pos());
                compareField(within(path, field.name()), origin, field);
            }
        }
        for (Schema.Field field : removed) {
            add(
                    within(path, field.name()),
                    "field removed: " + ValueType.of(field.schema()),
                    Compatibility.of(true, field.hasDefaultValue()),
                    field.hasDefaultValue()
                            ? ""
                            : "Old readers need it. Give it a default first, and remove it once they have that.");
        }
        if (!order.equals(order.stream().sorted().toList())) {
            add(path, "fields reordered", Compatibility.FULL, "");
        }
    }

    private void added(String path, Schema.Field field, List<Schema.Field> removed) {
        String renamed = removed.stream()
                .filter(old -> old.pos() == field.pos() && old.schema().equals(field.schema()))
                .findFirst()
                .map(old -> " If it is " + old.name() + " renamed, add \"aliases\": [\"" + old.name() + "\"].")
                .orElse("");
        add(
                path,
                "field added: " + ValueType.of(field.schema()),
                Compatibility.of(field.hasDefaultValue(), true),
                ((field.hasDefaultValue() ? "" : "Give it a default.") + renamed).strip());
    }

    private void compareField(String path, Schema.Field before, Schema.Field after) {
        if (!before.name().equals(after.name())) {
            // A default would let the other side read on, but with the values lost.
            boolean backward = after.aliases().contains(before.name());
            boolean forward = before.aliases().contains(after.name());
            add(
                    path,
                    "field renamed from " + before.name(),
                    Compatibility.of(backward, forward),
                    !backward
                            ? "Add \"aliases\": [\"" + before.name() + "\"]."
                            : forward ? "" : "Update the readers first: only they know the alias.");
        } else if (!before.aliases().equals(after.aliases())) {
            add(path, "aliases changed", Compatibility.FULL, "");
        }
        compare(path, before.schema(), after.schema());
        if (!Objects.equals(Schemas.defaultOf(before), Schemas.defaultOf(after))) {
            add(
                    path,
                    "default changed from " + shown(Schemas.defaultOf(before)) + " to "
                            + shown(Schemas.defaultOf(after)),
                    Compatibility.FULL,
                    before.hasDefaultValue() ? "It matters for older data that lacks the field." : "");
        }
        if (before.order() != after.order()) {
            add(path, "sort order changed", Compatibility.FULL, "");
        }
        compareNotes(path, before, after, before.doc(), after.doc());
    }

    private void compareNotes(
            String path,
            JsonProperties before,
            JsonProperties after,
            @Nullable String oldDoc,
            @Nullable String newDoc) {
        if (!Objects.equals(oldDoc, newDoc)) {
            add(path, "doc changed", Compatibility.FULL, "");
        }
        Set<String> keys = new TreeSet<>(before.getObjectProps().keySet());
        keys.addAll(after.getObjectProps().keySet());
        keys.removeIf(key -> Objects.deepEquals(before.getObjectProp(key), after.getObjectProp(key)));
        if (!keys.isEmpty()) {
            add(
                    path,
                    "properties changed: " + String.join(", ", keys),
                    Compatibility.FULL,
                    keys.stream().anyMatch(MEANING::contains)
                            ? "Check that the values mean the same to both sides."
                            : "");
        }
    }

    /** For each new item that has one, its old counterpart, by the first rule that finds a free one. */
    private static <T> IdentityHashMap<T, T> pair(List<T> now, List<T> old, List<BiPredicate<T, T>> rules) {
        IdentityHashMap<T, T> origins = new IdentityHashMap<>();
        List<T> free = new ArrayList<>(old);
        for (BiPredicate<T, T> rule : rules) {
            for (T item : now) {
                for (int i = 0; i < free.size() && !origins.containsKey(item); i++) {
                    if (rule.test(item, free.get(i))) {
                        origins.put(item, free.remove(i));
                    }
                }
            }
        }
        return origins;
    }

    private static <T> List<T> unpaired(List<T> old, IdentityHashMap<T, T> origins) {
        Set<T> paired = Collections.newSetFromMap(new IdentityHashMap<>());
        paired.addAll(origins.values());
        return old.stream().filter(item -> !paired.contains(item)).toList();
    }

    private static String within(String path, String name) {
        return (path.isEmpty() ? "" : path + ".") + SchemaOutline.quoted(name);
    }

    private static String shown(@Nullable Object value) {
        return value == null ? "none" : value.toString();
    }

    private void add(String path, String description, Compatibility compatibility, String advice) {
        changes.add(new Change(path.isEmpty() ? "$" : path, description, compatibility, advice));
    }
}
