package dev.avroflow.step.keyed.nest;

import dev.avroflow.batch.Vector;
import dev.avroflow.convert.Converter;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.type.ValueOrder;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.ScalarText;
import org.jspecify.annotations.Nullable;

/** A value that an expression gives, on which all of the rows must agree. */
final class Leaf implements Builder {
    private final FlatRows.Column column;
    private final Converter converter;
    private final String path;
    private final boolean readsInput;
    private final ValueType type;
    private final ValueOrder order;

    Leaf(FlatRows.Column column, Converter converter, String path, boolean readsInput) {
        this.column = column;
        this.converter = converter;
        this.path = path;
        this.readsInput = readsInput;
        this.type = ValueType.of(column.expression().type());
        this.order = ValueOrder.of(type.schema());
    }

    FlatRows.Column column() {
        return column;
    }

    @Override
    public void build(FlatRows rows, int[] group, Vector into, int at) {
        Vector values = rows.require(rows.of(column), group);
        int row = group[0];
        try {
            converter.convert(values, row, into, at);
            for (int i = 1; i < group.length; i++) {
                row = group[i];
                if (order.compare(values, group[0], values, row) != 0) {
                    throw disagreement(rows, values, group[0], row);
                }
            }
        } catch (ValueException refusal) {
            throw rows.blame(row, refusal.inField(path));
        }
    }

    @Override
    public boolean hasValue(FlatRows rows, int row) {
        FlatRows.Values values = rows.of(column);
        return readsInput && (values.hasFailed(row) || !values.vector().isNull(row));
    }

    /** The refusal of a row's value, which is shown if it is a scalar. */
    ValueException refusal(FlatRows rows, int row, String problem, String remedy) {
        FlatRows.Values values = rows.of(column);
        String shown = values.hasFailed(row) ? null : shown(values.vector(), row);
        return rows.blame(
                row, new ValueException(shown, (shown == null ? "the value " : "") + problem, remedy).inField(path));
    }

    private ValueException disagreement(FlatRows rows, Vector values, int first, int row) {
        String value = shown(values, row);
        String other = shown(values, first);
        return new ValueException(
                value,
                (value != null ? "" : values.isNull(row) ? "null " : "the value ") + "differs from "
                        + (other != null ? "'" + other + "'" : values.isNull(first) ? "null" : "the one") + " in "
                        + FlatRows.placeOf(rows.batch(), first) + ", which has the same keys",
                "Make the rows agree, or add to a key under 'repeat' what tells them apart.");
    }

    private @Nullable String shown(Vector values, int row) {
        return values.isNull(row) || type.kind().isNested() ? null : ScalarText.of(type, values, row);
    }
}
