package dev.avroflow.jdbc.write.plan;

import dev.avroflow.error.DataException;
import dev.avroflow.jdbc.layout.Layout;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Fits a stored schema to appended records: it gains their nullable fields and enum symbols, and refuses other changes. */
final class Evolution {
    private final String subject;
    private final Map<String, Schema> storedTypes;
    private final Map<String, Map<String, Schema.Field>> newFields = new HashMap<>();
    private final Map<String, Set<String>> newSymbols = new HashMap<>();
    private final Set<List<String>> compared = new HashSet<>();
    private final Map<String, Schema> rebuilt = new HashMap<>();

    private Evolution(Schema stored, String subject) {
        this.subject = subject;
        storedTypes = Schemas.namedTypes(stored);
    }

    /** The stored schema itself if it needs no change. */
    static Schema of(Schema stored, Schema incoming, String subject) {
        Evolution evolution = new Evolution(stored, subject);
        evolution.compareRecords(stored, incoming, "");
        return evolution.newFields.isEmpty() && evolution.newSymbols.isEmpty() ? stored : evolution.rebuild(stored);
    }

    private void compare(Schema stored, Schema incoming, String path) {
        List<Schema> storedBranches = Schemas.branches(stored);
        List<Schema> branches = Schemas.branches(incoming);
        for (Schema branch : branches) {
            // Which of a union's branches takes a value of another type is decided value by value.
            Optional<Schema> twin = storedBranches.size() == 1
                    ? Optional.of(storedBranches.get(0))
                    : storedBranches.stream()
                            .filter(other -> other.getFullName().equals(branch.getFullName()))
                            .findFirst();
            twin.ifPresent(other -> compareValues(ValueType.of(other), ValueType.of(branch), path));
        }
    }

    private void compareValues(ValueType stored, ValueType incoming, String path) {
        if (!holds(stored, incoming)) {
            throw refusal(
                    path,
                    "is " + incoming.name() + ", which the table's " + stored.name()
                            + " does not hold. Cast it, or use --mode replace. To read CSV or JSON in the table's types,"
                            + " save the output of `avroflow schema DATABASE --table TABLE` and give that file as --schema");
        } else if (stored.kind() == Kind.RECORD) {
            compareRecords(stored.value(), incoming.value(), path + ".");
        } else if (Layout.isCollection(stored)) {
            compare(stored.element(), incoming.element(), path + "[*]");
        } else if (stored.kind() == Kind.ENUM && incoming.kind() == Kind.ENUM) {
            incoming.value().getEnumSymbols().stream()
                    .filter(symbol -> !stored.value().hasEnumSymbol(symbol))
                    .forEach(symbol -> newSymbols
                            .computeIfAbsent(stored.value().getFullName(), name -> new LinkedHashSet<>())
                            .add(symbol));
        }
    }

    /** Whether the change is neither a narrowing nor a conflict. A single value may still be refused. */
    private static boolean holds(ValueType stored, ValueType incoming) {
        Kind from = incoming.kind();
        boolean same = from == stored.kind();
        return switch (stored.kind()) {
            case LONG -> from.isInteger();
            case FLOAT -> from.isNumber() && from != Kind.DOUBLE;
            case DOUBLE, BIG_DECIMAL -> from.isNumber();
            case DECIMAL ->
                from.isInteger()
                        || (same
                                && incoming.scale() <= stored.scale()
                                && incoming.precision() - incoming.scale() <= stored.precision() - stored.scale());
            case TIME, TIMESTAMP, LOCAL_TIMESTAMP -> same && incoming.scale() <= stored.scale();
            case STRING, ENUM -> from.isText() || from == Kind.ENUM;
            case UUID_STRING, UUID_FIXED -> from.isText() || from == Kind.UUID_FIXED;
            case DATETIME_STRING, DURATION -> same || from.isText();
            case BYTES -> same || from == Kind.FIXED;
            default -> same;
        };
    }

    private void compareRecords(Schema stored, Schema incoming, String prefix) {
        if (!compared.add(List.of(stored.getFullName(), incoming.getFullName()))) {
            return;
        }
        for (Schema.Field field : incoming.getFields()) {
            Schema.Field twin = twinOf(field, stored, incoming);
            String path = prefix + field.name();
            if (twin != null) {
                compare(twin.schema(), field.schema(), path);
            } else if (!field.schema().isNullable()) {
                throw refusal(
                        path, "is new, and the rows that are there have no value for it. Make it nullable, or drop it");
            } else {
                newFields
                        .computeIfAbsent(stored.getFullName(), name -> new LinkedHashMap<>())
                        .putIfAbsent(field.name(), field);
                Schemas.namedTypes(field.schema())
                        .forEach((name, type) -> Optional.ofNullable(storedTypes.get(name))
                                .ifPresent(known -> compare(known, type, path)));
            }
        }
    }

    private static Schema.@Nullable Field twinOf(Schema.Field field, Schema stored, Schema incoming) {
        Schema.Field same = stored.getField(field.name());
        return same != null
                ? same
                : stored.getFields().stream()
                        .filter(other -> incoming.getField(other.name()) == null)
                        .filter(other -> other.aliases().contains(field.name())
                                || other.name().equalsIgnoreCase(field.name()))
                        .findFirst()
                        .orElse(null);
    }

    // A named type may be used in several places, and must change in all of them.
    private Schema rebuild(Schema schema) {
        if (Schemas.isNamed(schema)) {
            Schema known = rebuilt.get(schema.getFullName());
            return known != null ? known : rebuildNamed(storedTypes.getOrDefault(schema.getFullName(), schema));
        }
        Schema copy = switch (schema.getType()) {
            case ARRAY -> Schema.createArray(rebuild(schema.getElementType()));
            case MAP -> Schema.createMap(rebuild(schema.getValueType()));
            case UNION ->
                Schema.createUnion(schema.getTypes().stream().map(this::rebuild).toList());
            default -> schema;
        };
        if (schema.getType() == Schema.Type.ARRAY || schema.getType() == Schema.Type.MAP) {
            copy.addAllProps(schema);
        }
        return copy;
    }

    private Schema rebuildNamed(Schema schema) {
        String name = schema.getFullName();
        if (schema.getType() == Schema.Type.RECORD) {
            Schema record = Schemas.recordLike(schema);
            rebuilt.put(name, record);
            record.setFields(
                    Stream.concat(schema.getFields().stream(), newFields.getOrDefault(name, Map.of()).values().stream())
                            .map(field -> Schemas.copyField(field, field.name(), rebuild(field.schema())))
                            .toList());
            return Schemas.isWrapper(schema) && record.getFields().size() == 1
                    ? Schemas.asRows(record.getFields().get(0).schema())
                    : record;
        }
        Schema copy = schema;
        if (newSymbols.containsKey(name)) {
            List<String> symbols = Stream.concat(schema.getEnumSymbols().stream(), newSymbols.get(name).stream())
                    .toList();
            copy = Schemas.unvalidated(
                    () -> Schema.createEnum(name, schema.getDoc(), null, symbols, schema.getEnumDefault()));
            copy.addAllProps(schema);
        }
        rebuilt.put(name, copy);
        return copy;
    }

    private DataException refusal(String path, String problem) {
        return new DataException("Cannot append to " + subject + ": field " + path + " " + problem + ".");
    }
}
