package dev.avroflow.jdbc.write.plan;

import dev.avroflow.jdbc.dialect.Dialect;
import dev.avroflow.jdbc.dialect.Emptying;
import dev.avroflow.jdbc.dialect.SqlColumn;
import dev.avroflow.jdbc.dialect.TableName;
import dev.avroflow.jdbc.layout.Column;
import dev.avroflow.jdbc.layout.Layout;
import dev.avroflow.schema.SchemaText;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * As much of a {@link WritePlan} as it takes to encode rows, in a form that travels to the tasks of a cluster.
 *
 * @param leaves the paths whose values are held in one column
 * @param columns for each table, the database's columns besides the keys
 * @param key the positions of an upsert's key among the top table's columns
 */
public record PortablePlan(
        String schema, List<TableName> names, Set<String> leaves, List<List<SqlColumn>> columns, List<Integer> key)
        implements Serializable {
    public static PortablePlan of(WritePlan plan) {
        return new PortablePlan(
                plan.layout().schema().toString(),
                plan.tables().stream().map(TablePlan::name).toList(),
                plan.layout().tables().stream()
                        .flatMap(table -> table.columns().stream())
                        .filter(column -> column.role() == Column.Role.VALUE)
                        .map(Column::path)
                        .collect(Collectors.toUnmodifiableSet()),
                plan.tables().stream().map(TablePlan::values).toList(),
                plan.key().stream().map(Column::position).toList());
    }

    /** A plan that encodes as the original does, and changes no table. */
    public WritePlan restore(Dialect dialect) {
        Layout layout = Layout.of(
                SchemaText.parseStored(schema),
                names.get(0).name(),
                dialect,
                (table, path, name, type) -> leaves.contains(path));
        List<TablePlan> tables = layout.tables().stream()
                .map(table -> new TablePlan(
                        table,
                        names.get(table.position()),
                        List.of(),
                        table.columns().stream()
                                .map(column -> new ColumnCast(
                                        column, columns.get(table.position()).get(column.position()), dialect))
                                .toList()))
                .toList();
        List<Column> keyColumns = key.stream().map(layout.top().columns()::get).toList();
        return new WritePlan(layout, tables, List.of(), List.of(), Emptying.NONE, List.of(), false, keyColumns);
    }
}
