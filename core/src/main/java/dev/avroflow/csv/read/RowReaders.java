package dev.avroflow.csv.read;

import dev.avroflow.batch.FieldActions;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.error.ValueException;
import dev.avroflow.json.read.AbsentField;
import java.util.List;
import org.apache.avro.Schema;

/** Joins the readers of a record's fields into one that reads the cells of a line. */
public final class RowReaders {
    private RowReaders() {}

    /** How one field is set. */
    public record Field(Schema.Field field, ValueAction<CsvCursor> reader) {
        /** A field for which the file has no column. */
        public static Field absent(Schema.Field field) {
            AbsentField absent = new AbsentField(field);
            return new Field(field, (csv, into, row) -> absent.fill(into, row));
        }
    }

    /** A reader for all of a record's fields. The unnamed columns belong to none, and must be empty. */
    public static ValueAction<CsvCursor> of(List<Field> fields, int... unnamed) {
        FieldActions<CsvCursor> actions = new FieldActions<>();
        fields.forEach(field -> actions.add(field.field(), field.reader()));
        for (int column : unnamed) {
            actions.addWhole((csv, into, row) -> {
                if (!csv.string(column).isBlank()) {
                    throw new ValueException(
                            csv.string(column),
                            "is in column " + (column + 1) + ", which has no name",
                            "Name the column in the header and the schema, or remove it.");
                }
            });
        }
        return actions.build();
    }
}
