package dev.avroflow.jdbc.layout;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.json.read.JsonValues;
import dev.avroflow.json.write.JsonWriters;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.ScalarParser;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;

/** Nested values as JSON: plain, unless that could lose a union's branch, and then in Avro's own encoding. */
public final class JsonCells {
    private JsonCells() {}

    public static ValueAction<Bytes> writer(ValueType type) {
        return isTagged(type) ? JsonWriters.tagged(present(type)) : JsonWriters.plain(present(type));
    }

    public static ScalarParser parser(ValueType type) {
        return isTagged(type) ? JsonValues.tagged(present(type)) : JsonValues.plain(present(type));
    }

    public static boolean isTagged(ValueType type) {
        return isAmbiguous(type.schema(), new HashSet<>());
    }

    /** A null at the top is SQL's. */
    private static Schema present(ValueType type) {
        return type.value();
    }

    private static boolean isAmbiguous(Schema schema, Set<String> seen) {
        List<ValueType> branches =
                Schemas.branches(schema).stream().map(ValueType::of).toList();
        if (branches.stream().map(JsonCells::opening).distinct().count() < branches.size()) {
            return true;
        }
        return branches.stream().anyMatch(branch -> switch (branch.kind()) {
            case ARRAY, MAP -> isAmbiguous(branch.element(), seen);
            case RECORD ->
                seen.add(branch.value().getFullName())
                        && branch.value().getFields().stream().anyMatch(field -> isAmbiguous(field.schema(), seen));
            default -> false;
        });
    }

    /** What sort of JSON the type is written as. All scalars count as one, since a number may be quoted. */
    private static char opening(ValueType type) {
        return type.kind() == Kind.ARRAY ? '[' : type.kind().isNested() ? '{' : '"';
    }
}
