package dev.avroflow.testing;

import dev.avroflow.schema.Schemas;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Seeded random schemas with every type, logical type, kind of union and recursion. */
public final class RandomSchemas {
    private final Random random;
    private final List<Schema> named = new ArrayList<>();
    private final Deque<Schema> enclosing = new ArrayDeque<>();
    private int names;

    private RandomSchemas(long seed) {
        random = new Random(seed * 7919 + 13);
    }

    public static Schema record(long seed) {
        return new RandomSchemas(seed).record(0);
    }

    private Schema record(int depth) {
        Schema record = Schema.createRecord("R" + names++, null, random.nextBoolean() ? "a" : "b.c", false);
        enclosing.push(record);
        List<Schema.Field> fields = new ArrayList<>();
        int count = depth == 0 ? 1 + random.nextInt(11) : random.nextInt(4);
        for (int i = 0; i < count; i++) {
            fields.add(new Schema.Field("f" + i, random.nextInt(3) == 0 ? union(depth + 1) : single(depth + 1)));
        }
        record.setFields(fields);
        enclosing.pop();
        named.add(record);
        return record;
    }

    private Schema union(int depth) {
        Map<String, Schema> branches = new LinkedHashMap<>();
        boolean recursive = random.nextInt(12) == 0;
        if (recursive) {
            branches.put(enclosing.peek().getFullName(), enclosing.peek());
        }
        for (int i = random.nextInt(3) == 0 ? 1 + random.nextInt(4) : recursive ? 0 : 1; i > 0; i--) {
            Schema branch = single(depth);
            branches.putIfAbsent(branch.getFullName(), branch);
        }
        List<Schema> types = new ArrayList<>(branches.values());
        if (!branches.containsKey("null") && (recursive || random.nextInt(5) > 0)) {
            types.add(random.nextInt(4) == 0 ? types.size() : 0, Schemas.NULL);
        }
        return Schema.createUnion(types);
    }

    private Schema single(int depth) {
        return switch (depth < 4 ? random.nextInt(12) : 11) {
            case 0, 1 -> record(depth);
            case 2 -> Schema.createArray(element(depth));
            case 3 -> Schema.createMap(element(depth));
            case 4 -> named.isEmpty() ? scalar() : named.get(random.nextInt(named.size()));
            default -> scalar();
        };
    }

    private Schema element(int depth) {
        return random.nextInt(12) == 0
                ? enclosing.peek()
                : random.nextInt(3) == 0 ? union(depth + 1) : single(depth + 1);
    }

    private Schema scalar() {
        return switch (random.nextInt(24)) {
            case 0 -> Schemas.NULL;
            case 1 -> Schema.create(Schema.Type.BOOLEAN);
            case 2, 3 -> Schema.create(Schema.Type.INT);
            case 4, 5 -> Schema.create(Schema.Type.LONG);
            case 6 -> Schema.create(Schema.Type.FLOAT);
            case 7 -> Schema.create(Schema.Type.DOUBLE);
            case 8 -> Schema.create(Schema.Type.BYTES);
            case 9 -> fixed(random.nextInt(6));
            case 10 ->
                Schema.createEnum(
                        "E" + names++, null, "a", List.of("A", "B", "null", "d").subList(0, 1 + random.nextInt(4)));
            case 11 -> decimal(Schema.create(Schema.Type.BYTES), 1 + random.nextInt(50));
            case 12 -> decimal(fixed(16), 1 + random.nextInt(38));
            case 13 -> Schemas.logical(Schema.Type.INT, pick("date", "time-millis"));
            case 14 ->
                Schemas.logical(
                        Schema.Type.LONG,
                        pick("time-micros", "timestamp-millis", "timestamp-micros", "timestamp-nanos"));
            case 15 -> Schemas.logical(Schema.Type.LONG, "local-timestamp-" + pick("millis", "micros", "nanos"));
            case 16 ->
                random.nextBoolean()
                        ? Schemas.logical(Schema.Type.STRING, "uuid")
                        : LogicalTypes.uuid().addToSchema(fixed(16));
            case 17 ->
                random.nextBoolean()
                        ? Schemas.logical(Schema.Type.BYTES, "big-decimal")
                        : LogicalTypes.duration().addToSchema(fixed(12));
            default -> Schema.create(Schema.Type.STRING);
        };
    }

    private Schema decimal(Schema base, int precision) {
        return LogicalTypes.decimal(precision, random.nextInt(precision + 1)).addToSchema(base);
    }

    private Schema fixed(int size) {
        return Schema.createFixed("F" + names++, null, "a", size);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
