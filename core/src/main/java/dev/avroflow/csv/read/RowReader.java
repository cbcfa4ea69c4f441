package dev.avroflow.csv.read;

import dev.avroflow.batch.RecordVector;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.error.ValueException;
import dev.avroflow.json.read.AbsentField;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;

/** Reads a record's fields from the cells of one line. */
public final class RowReader implements ValueAction<CsvCursor> {
    private final List<Field> fields;
    private final int[] unnamed;

    /** How one field is set. */
    public record Field(Schema.Field field, ValueAction<CsvCursor> reader) {
        /** A field for which the file has no column. */
        public static Field absent(Schema.Field field) {
            AbsentField absent = new AbsentField(field);
            return new Field(field, (csv, into, row) -> absent.fill(into, row));
        }
    }

    /** A reader for all of a record's fields, in order. The unnamed columns belong to none, and must be empty. */
    public RowReader(List<Field> fields, int... unnamed) {
        this.fields = new ArrayList<>(fields);
        this.unnamed = unnamed;
    }

    @Override
    public void run(CsvCursor csv, Vector into, int row) {
        RecordVector record = (RecordVector) into;
        for (int position = 0; position < fields.size(); position++) {
            Field field = fields.get(position);
            try {
                field.reader().run(csv, record.field(position), row);
            } catch (ValueException refusal) {
                throw refusal.inField(field.field().name());
            }
        }
        for (int column : unnamed) {
            if (!csv.string(column).isBlank()) {
                throw new ValueException(
                        csv.string(column),
                        "is in column " + (column + 1) + ", which has no name",
                        "Name the column in the header and the schema, or remove it.");
            }
        }
    }
}
