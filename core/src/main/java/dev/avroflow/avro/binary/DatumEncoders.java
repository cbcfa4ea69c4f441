package dev.avroflow.avro.binary;

import dev.avroflow.batch.Branches;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.FieldActions;
import dev.avroflow.batch.ListVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.RecordPlans;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.bytes.Words;
import dev.avroflow.schema.ValueType;
import java.util.List;
import org.apache.avro.Schema;

/** Plans the tree of actions that writes a schema's vectors in Avro's binary encoding. */
public final class DatumEncoders {
    private final RecordPlans<Bytes> records = new RecordPlans<>();

    private DatumEncoders() {}

    /** An action that appends one value. It refuses none, and may be shared between threads. */
    public static ValueAction<Bytes> of(Schema schema) {
        return new DatumEncoders().plan(schema);
    }

    private ValueAction<Bytes> plan(Schema schema) {
        return switch (schema.getType()) {
            case NULL -> (out, vector, row) -> {};
            case BOOLEAN -> (out, vector, row) -> out.put((int) ((LongVector) vector).get(row));
            case INT, LONG, ENUM -> (out, vector, row) -> Varints.write(out, ((LongVector) vector).get(row));
            case FLOAT ->
                (out, vector, row) -> {
                    Words.putInt(out.reserve(4), out.length(), Float.floatToRawIntBits((float)
                            ((DoubleVector) vector).get(row)));
                    out.setLength(out.length() + 4);
                };
            case DOUBLE ->
                (out, vector, row) -> {
                    Words.putLong(
                            out.reserve(8), out.length(), Double.doubleToRawLongBits(((DoubleVector) vector).get(row)));
                    out.setLength(out.length() + 8);
                };
            case STRING, BYTES -> (out, vector, row) -> writeBytes(out, (BytesVector) vector, row);
            case FIXED ->
                (out, vector, row) -> {
                    BytesVector bytes = (BytesVector) vector;
                    out.put(bytes.array(), bytes.start(row), bytes.length(row));
                };
            case RECORD ->
                records.of(schema, () -> {
                    FieldActions<Bytes> fields = new FieldActions<>();
                    schema.getFields().forEach(field -> fields.add(field, plan(field.schema())));
                    return fields.build();
                });
            case ARRAY -> list(plan(schema.getElementType()));
            case MAP -> {
                ValueAction<Bytes> value = plan(schema.getValueType());
                yield list((out, entries, row) -> {
                    writeBytes(out, (BytesVector) ((RecordVector) entries).field(0), row);
                    value.run(out, ((RecordVector) entries).field(1), row);
                });
            }
            case UNION -> union(schema);
        };
    }

    private static void writeBytes(Bytes out, BytesVector bytes, int row) {
        int length = bytes.length(row);
        Varints.write(out, length);
        out.put(bytes.array(), bytes.start(row), length);
    }

    private static ValueAction<Bytes> list(ValueAction<Bytes> item) {
        return (out, vector, row) -> {
            ListVector list = (ListVector) vector;
            int length = list.length(row);
            if (length > 0) {
                Varints.write(out, length);
                Vector items = list.items();
                for (int i = list.start(row), end = i + length; i < end; i++) {
                    item.run(out, items, i);
                }
            }
            out.put(0);
        };
    }

    private ValueAction<Bytes> union(Schema schema) {
        List<Schema> types = schema.getTypes();
        int nullAt = schema.isNullable() ? schema.getIndexNamed("null") : -1;
        return Branches.dispatch(ValueType.of(schema), (out, vector, row) -> Varints.write(out, nullAt), branch -> {
            int position = types.indexOf(branch);
            ValueAction<Bytes> value = plan(branch);
            return (out, vector, row) -> {
                Varints.write(out, position);
                value.run(out, vector, row);
            };
        });
    }
}
