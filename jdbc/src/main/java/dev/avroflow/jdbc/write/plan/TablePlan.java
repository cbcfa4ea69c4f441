package dev.avroflow.jdbc.write.plan;

import dev.avroflow.jdbc.dialect.SqlColumn;
import dev.avroflow.jdbc.dialect.TableName;
import dev.avroflow.jdbc.layout.Table;
import java.util.List;
import java.util.stream.Stream;

/**
 * One table of a load.
 *
 * @param keys the columns for the table's keys
 * @param casts for each of the layout's columns, the way into the database's
 */
public record TablePlan(Table table, TableName name, List<SqlColumn> keys, List<ColumnCast> casts) {
    /** The keys, then the other columns. */
    public List<SqlColumn> columns() {
        return Stream.concat(keys.stream(), values().stream()).toList();
    }

    /** The columns besides the keys. */
    public List<SqlColumn> values() {
        return casts.stream().map(ColumnCast::target).toList();
    }

    /** The name of {@code _id}, for a table that has it. */
    public String id() {
        return keys.get(0).name();
    }

    /** The name of {@code _parent_id}, for a child. */
    public String parentId() {
        return keys.get(keys.size() - 1).name();
    }
}
