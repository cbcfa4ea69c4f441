package dev.avroflow.jdbc.layout;

import dev.avroflow.jdbc.dialect.Dialect;
import dev.avroflow.jdbc.dialect.TableSpec;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/**
 * The tables that hold the records of a schema.
 *
 * @param tables the top one first, and each parent before its children
 */
public record Layout(Schema schema, List<Table> tables) {
    /** Decides which nested values go whole into one column. Otherwise a collection gets a table, and a record columns. */
    @FunctionalInterface
    public interface Placement {
        Placement TABLES = (table, path, name, type) -> false;
        Placement JSON = (table, path, name, type) -> isCollection(type);

        /** Whether the value at the path becomes the column of that name in the table. */
        boolean inOneColumn(Table table, String path, String name, ValueType type);
    }

    /** The names of a layout's tables and columns, by path. */
    public record Naming(Map<String, String> tables, Map<String, String> columns) {}

    public static Layout of(Schema schema, String name, Dialect dialect, Placement placement) {
        return new LayoutPlanner(dialect, placement, new Naming(Map.of("", name), Map.of())).plan(schema);
    }

    /** The layout with names that were chosen before. A collection that has no table among them is a JSON column. */
    public static Layout of(Schema schema, Naming naming, Dialect dialect) {
        Placement placement = (table, path, name, type) ->
                isCollection(type) && !naming.tables().containsKey(path);
        return new LayoutPlanner(dialect, placement, naming).plan(schema);
    }

    public static boolean isCollection(ValueType type) {
        return type.kind() == Kind.ARRAY || type.kind() == Kind.MAP;
    }

    public Table top() {
        return tables.get(0);
    }

    public Naming naming() {
        Naming naming = new Naming(new LinkedHashMap<>(), new LinkedHashMap<>());
        for (Table table : tables) {
            naming.tables().put(table.path(), table.name());
            if (table.hasId()) {
                naming.columns().put(LayoutPlanner.idPath(table), TableSpec.ID);
            }
            table.columns().forEach(column -> naming.columns().put(column.path(), column.name()));
        }
        return naming;
    }
}
