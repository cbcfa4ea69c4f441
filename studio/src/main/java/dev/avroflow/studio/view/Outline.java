package dev.avroflow.studio.view;

import dev.avroflow.schema.Kind;
import dev.avroflow.schema.SchemaOutline;
import dev.avroflow.schema.ValueType;
import java.util.List;
import java.util.Locale;
import org.apache.avro.Schema;

/**
 * A place in a schema, as the page's tree draws it.
 *
 * @param path as an expression spells it
 */
public record Outline(
        String label, String path, String type, String kind, boolean nullable, String note, List<Outline> children) {
    /** The fields of a record. */
    public static List<Outline> of(Schema record) {
        return of(SchemaOutline.of(record));
    }

    private static List<Outline> of(List<SchemaOutline.Node> nodes) {
        return nodes.stream()
                .map(node -> new Outline(
                        node.label(),
                        node.path(),
                        node.type().toString(),
                        kindOf(node.type()),
                        node.type().nullable(),
                        node.note().strip(),
                        of(node.within())))
                .toList();
    }

    /** A record that may be null counts as a record, though the engine holds it as a union. */
    static String kindOf(ValueType type) {
        ValueType shown = type.kind() == Kind.UNION && type.branches().size() == 1
                ? ValueType.of(type.branches().get(0))
                : type;
        return shown.kind().name().toLowerCase(Locale.ROOT);
    }
}
