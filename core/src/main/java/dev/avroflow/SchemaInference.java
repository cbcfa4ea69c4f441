package dev.avroflow;

import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import dev.avroflow.value.JavaValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.jspecify.annotations.Nullable;

/**
 * Finds a schema for Java records. Numbers widen, and a field that is ever null or absent is nullable. A record with
 * another kind of value than the earlier ones had has no say, and will be refused.
 */
final class SchemaInference {
    /** How many records are looked at before any is written. */
    static final int SAMPLE_SIZE = 1_000;

    private static final int USUAL_PRECISION = 38;
    private static final int DEEPEST = 100;

    private Kind kind = Kind.NULL;
    private boolean nullable;
    private int wholeDigits;
    private int scale;
    private final Map<String, SchemaInference> fields = new LinkedHashMap<>();
    private @Nullable SchemaInference element;

    private SchemaInference() {}

    /**
     * The schema that all the records were read with and still fit, or else an inferred one.
     *
     * @param complete false if more records may follow; every field is then nullable
     */
    static Schema of(List<Record> sample, boolean complete) {
        Optional<Schema> carried = sample.stream().findFirst().flatMap(Record::schema);
        if (carried.isPresent()
                && sample.stream().allMatch(record -> record.schema().equals(carried))
                && allFit(sample, carried.get())) {
            return carried.get();
        }
        SchemaInference root = new SchemaInference();
        sample.stream().filter(record -> root.accepts(record, 0)).forEach(root::add);
        root.kind = Kind.RECORD;
        return root.toValueSchema("Record", complete, new HashSet<>());
    }

    private static boolean allFit(List<Record> sample, Schema schema) {
        RecordBatcher trial = new RecordBatcher(schema, "");
        try {
            sample.forEach(trial::add);
            return true;
        } catch (ValueException changed) {
            return false;
        }
    }

    private boolean accepts(@Nullable Object given, int depth) {
        Object value = PlainValues.of(given);
        if (value == null) {
            return true;
        }
        Kind found = kindOf(value);
        if (found == Kind.NULL
                || depth > DEEPEST
                || !(kind == Kind.NULL || found == kind || (found.isNumber() && kind.isNumber()))) {
            return false;
        }
        if (value instanceof Record record) {
            return record.toMap().entrySet().stream()
                    .allMatch(field -> fields.getOrDefault(field.getKey(), new SchemaInference())
                            .accepts(field.getValue(), depth + 1));
        }
        SchemaInference within = element == null ? new SchemaInference() : element;
        return itemsOf(value).stream().allMatch(item -> within.accepts(item, depth + 1));
    }

    private void add(@Nullable Object given) {
        Object value = PlainValues.of(given);
        if (value == null) {
            nullable = true;
            return;
        }
        boolean first = kind == Kind.NULL;
        kind = first ? kindOf(value) : widen(kind, kindOf(value));
        if (value instanceof Record record) {
            fields.forEach((name, field) -> field.nullable |= !record.hasField(name));
            record.toMap().forEach((name, inner) -> {
                SchemaInference field = fields.computeIfAbsent(name, key -> new SchemaInference());
                field.nullable |= !first && field.kind == Kind.NULL;
                field.add(inner);
            });
        } else if (value instanceof BigDecimal || value instanceof BigInteger) {
            BigDecimal number = new BigDecimal(value.toString());
            scale = Math.max(scale, number.scale());
            wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
        } else if (value instanceof java.time.temporal.TemporalAccessor time
                && time.isSupported(java.time.temporal.ChronoField.NANO_OF_SECOND)) {
            scale = Math.max(scale, time.get(java.time.temporal.ChronoField.NANO_OF_SECOND) % 1_000 == 0 ? 6 : 9);
        }
        for (Object item : itemsOf(value)) {
            element = element == null ? new SchemaInference() : element;
            element.add(item);
        }
    }

    private static Collection<?> itemsOf(Object value) {
        return value instanceof List<?> items ? items : value instanceof Map<?, ?> map ? map.values() : List.of();
    }

    private static Kind widen(Kind held, Kind found) {
        if (held == found || !held.isNumber() || !found.isNumber()) {
            return held;
        }
        if (held.isFloating() || found.isFloating()) {
            return Kind.DOUBLE;
        }
        return held.isDecimal() || found.isDecimal() ? Kind.DECIMAL : Kind.LONG;
    }

    /** The kind of a plain value; NULL if Avro has none for it. */
    private static Kind kindOf(Object value) {
        if (value instanceof Record || value instanceof List || value instanceof Map) {
            return value instanceof Record ? Kind.RECORD : value instanceof List ? Kind.ARRAY : Kind.MAP;
        } else if (value instanceof Short || value instanceof Byte) {
            return Kind.INT;
        } else if (value instanceof BigInteger) {
            return Kind.DECIMAL;
        } else if (value instanceof Character || value instanceof Enum || value instanceof GenericEnumSymbol) {
            return Kind.STRING;
        } else if (value instanceof GenericFixed) {
            return Kind.BYTES;
        } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Kind.TIMESTAMP;
        }
        return Arrays.stream(Kind.values())
                .filter(any -> !any.isNested() && JavaValues.classOf(any).isInstance(value))
                .findFirst()
                .orElse(Kind.NULL);
    }

    private Schema toSchema(String name, boolean complete, Set<String> usedNames) {
        Schema schema = toValueSchema(name, complete, usedNames);
        return nullable || !complete ? Schemas.nullable(schema) : schema;
    }

    private Schema toValueSchema(String name, boolean complete, Set<String> usedNames) {
        String unit = scale == 9 ? "-nanos" : "-micros";
        SchemaInference items = element == null ? new SchemaInference() : element;
        return switch (kind) {
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, BYTES -> Schema.create(Schema.Type.valueOf(kind.name()));
            case UUID_FIXED -> Schemas.logical(Schema.Type.STRING, "uuid");
            case DECIMAL -> Schemas.decimal(Math.max(USUAL_PRECISION, Math.max(wholeDigits, 19) + scale), scale);
            case DATE -> Schemas.logical(Schema.Type.INT, "date");
            case TIME -> Schemas.logical(Schema.Type.LONG, "time-micros");
            case TIMESTAMP -> Schemas.logical(Schema.Type.LONG, "timestamp" + unit);
            case LOCAL_TIMESTAMP -> Schemas.logical(Schema.Type.LONG, "local-timestamp" + unit);
            case DURATION -> LogicalTypes.duration().addToSchema(Schema.createFixed("Duration", null, "avroflow", 12));
            case ARRAY -> Schema.createArray(items.toSchema(name, complete, usedNames));
            case MAP -> Schema.createMap(items.toSchema(name, complete, usedNames));
            case RECORD -> {
                String stem = Names.legal(name);
                String own = Character.toUpperCase(stem.charAt(0)) + stem.substring(1);
                while (!usedNames.add(own)) {
                    own += "_";
                }
                List<Schema> types = new ArrayList<>();
                fields.forEach((field, type) -> types.add(type.toSchema(field, complete, usedNames)));
                yield Schemas.record(own, Names.fields(List.copyOf(fields.keySet()), types));
            }
            default -> Schema.create(Schema.Type.STRING);
        };
    }
}
