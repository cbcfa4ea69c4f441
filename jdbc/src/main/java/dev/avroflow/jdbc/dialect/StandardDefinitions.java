package dev.avroflow.jdbc.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of {@link StandardDialect} that writes names, and the statements that make and change tables. */
public abstract class StandardDefinitions implements Dialect {
    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public final String quote(TableName table) {
        return (table.namespace().isEmpty() ? "" : quote(table.namespace()) + ".") + quote(table.name());
    }

    @Override
    public String legal(String name) {
        return name.isEmpty() ? "column" : name.replace('\0', '_');
    }

    @Override
    public String create(TableSpec table) {
        return "CREATE TABLE " + body(table, constraints(table));
    }

    /** The table's name and its list of columns and constraints. */
    protected final String body(TableSpec table, List<String> constraints) {
        return Stream.concat(table.columns().stream().map(this::define), constraints.stream())
                .collect(Collectors.joining(",\n  ", quote(table.name()) + " (\n  ", "\n)"));
    }

    /** The primary key, unique keys and foreign key. */
    protected final List<String> constraints(TableSpec table) {
        List<String> constraints = new ArrayList<>();
        table.keys().stream()
                .filter(key -> key.strength() != TableSpec.Strength.NONE)
                .forEach(key -> constraints.add(
                        (key.strength() == TableSpec.Strength.PRIMARY ? "PRIMARY KEY " : "UNIQUE ") + columnsOf(key)));
        if (table.parent() != null) {
            constraints.add("FOREIGN KEY (" + quote(TableSpec.PARENT_ID) + ") REFERENCES " + quote(table.parent())
                    + " (" + quote(TableSpec.ID) + ") ON DELETE CASCADE");
        }
        return constraints;
    }

    /** A key's columns, in brackets. */
    protected String columnsOf(TableSpec.Key key) {
        return "(" + Sql.join(key.columns(), column -> quote(column.name())) + ")";
    }

    @Override
    public List<String> complete(TableSpec table) {
        return table.keys().stream()
                .filter(key -> key.strength() == TableSpec.Strength.NONE)
                .map(key -> index(table.name(), key))
                .toList();
    }

    @Override
    public String index(TableName table, TableSpec.Key key) {
        return (key.strength() == TableSpec.Strength.NONE ? "CREATE INDEX " : "CREATE UNIQUE INDEX ")
                + quote(indexName(table, key)) + " ON " + quote(table) + " " + columnsOf(key);
    }

    @Override
    public String dropIndex(TableName table, TableSpec.Key key) {
        return "DROP INDEX " + quote(table.sibling(indexName(table, key)));
    }

    protected final String indexName(TableName table, TableSpec.Key key) {
        return TableName.OWN + "_" + Sql.digest(table.name() + columnsOf(key));
    }

    @Override
    public String addColumn(TableName table, SqlColumn column) {
        return "ALTER TABLE " + quote(table) + " ADD " + define(column);
    }

    private String define(SqlColumn column) {
        return quote(column.name()) + " " + column.type().sql() + (column.nullable() ? "" : " NOT NULL");
    }

    @Override
    public Emptying empty(Connection connection, List<TableName> tables) throws SQLException {
        return new Emptying(
                tables.stream().map(table -> "DELETE FROM " + quote(table)).toList(), List.of());
    }

    @Override
    public Optional<String> createTemporary(TableSpec table) {
        return Optional.empty();
    }

    @Override
    public void commit(Connection connection, Map<TableName, TableName> renames) throws SQLException {
        connection.commit();
        for (String statement : renaming(renames)) {
            Sql.run(connection, statement);
        }
    }

    protected final List<String> renaming(Map<TableName, TableName> renames) {
        return renames.entrySet().stream()
                .map(rename -> "ALTER TABLE " + quote(rename.getKey()) + " RENAME TO "
                        + quote(rename.getValue().name()))
                .toList();
    }
}
