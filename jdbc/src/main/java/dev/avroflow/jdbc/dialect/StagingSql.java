package dev.avroflow.jdbc.dialect;

import java.util.List;

/** The statements that differ between databases when rows go from staging tables to their target. */
public interface StagingSql {
    /**
     * Makes a table with its keys, and with the columns of a query besides its own.
     *
     * @param query gives no rows, and columns that keep their exact types and collations
     */
    List<String> createBeside(TableSpec table, String query);

    /** What must run between the load of a table and queries that are to use its index. */
    List<String> afterLoad(TableName table);

    /** Adds the rows of a query, whose values count also where the table would make its own. */
    String insert(TableName table, List<SqlColumn> columns, String query);

    /** Sets the columns of a table, called {@code t} in the condition, to those of another, called {@code s}. */
    String update(TableName table, TableName from, List<SqlColumn> columns, String condition);

    /** What to group a column by so that equal values meet. Others may meet too. */
    String grouping(SqlColumn column);
}
