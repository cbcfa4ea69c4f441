package dev.avroflow.studio.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.avroflow.batch.Batch;
import dev.avroflow.schema.SchemaOutline;
import dev.avroflow.schema.ValueType;
import java.util.List;
import org.apache.avro.Schema;

/** Records as the page's grid draws them. See {@link Cells} for what a row holds. */
public record Records(List<Column> columns, ArrayNode rows) {
    /** A field of the records. */
    public record Column(String name, String path, String type, String kind) {}

    public static Records of(Schema schema, List<Batch> batches) {
        List<Column> columns = schema.getFields().stream()
                .map(field -> {
                    ValueType type = ValueType.of(field.schema());
                    return new Column(
                            field.name(), SchemaOutline.quoted(field.name()), type.toString(), Outline.kindOf(type));
                })
                .toList();
        ArrayNode rows = JsonNodeFactory.instance.arrayNode();
        Cells cells = new Cells();
        for (Batch batch : batches) {
            for (int row = 0; row < batch.size(); row++) {
                ArrayNode values = rows.addArray();
                for (Schema.Field field : schema.getFields()) {
                    values.add(cells.of(field.schema(), batch.column(field.pos()), row));
                }
            }
        }
        return new Records(columns, rows);
    }
}
