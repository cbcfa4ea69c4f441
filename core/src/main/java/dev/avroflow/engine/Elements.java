package dev.avroflow.engine;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Branches;
import dev.avroflow.batch.FieldActions;
import dev.avroflow.batch.ListVector;
import dev.avroflow.batch.RecordPlans;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import org.apache.avro.Schema;

/** Counts each record, field and value: two records of three plain fields are 14 elements. */
public final class Elements {
    private final RecordPlans<long[]> records = new RecordPlans<>();
    private final ValueAction<long[]> counter;

    public Elements(Schema schema) {
        counter = plan(schema);
    }

    public long in(Batch batch) {
        long[] count = {0};
        for (int row = 0; row < batch.size(); row++) {
            counter.run(count, batch.columns(), row);
        }
        return count[0];
    }

    private ValueAction<long[]> plan(Schema schema) {
        ValueAction<long[]> one = (count, vector, row) -> count[0]++;
        return Branches.dispatch(ValueType.of(schema), one, branch -> {
            ValueType type = ValueType.of(branch);
            return switch (type.kind()) {
                case RECORD -> records.of(branch, () -> record(branch));
                case ARRAY, MAP -> collection(plan(type.element()), type.kind() == Kind.MAP);
                default -> one;
            };
        });
    }

    private ValueAction<long[]> record(Schema schema) {
        int own = 1 + schema.getFields().size();
        FieldActions<long[]> fields = new FieldActions<long[]>().addWhole((count, vector, row) -> count[0] += own);
        schema.getFields().forEach(field -> fields.add(field, plan(field.schema())));
        return fields.build();
    }

    /** A map's keys count as a record's fields do. */
    private static ValueAction<long[]> collection(ValueAction<long[]> element, boolean isMap) {
        return (count, vector, row) -> {
            ListVector list = (ListVector) vector;
            count[0] += 1 + (isMap ? list.length(row) : 0);
            for (int i = 0; i < list.length(row); i++) {
                element.run(count, isMap ? list.values() : list.items(), list.start(row) + i);
            }
        };
    }
}
