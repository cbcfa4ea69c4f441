package dev.avroflow.jdbc.dialect;

import dev.avroflow.batch.Vector;
import dev.avroflow.error.UsageException;
import dev.avroflow.schema.ValueType;
import dev.avroflow.storage.Confinement;
import dev.avroflow.value.ScalarParser;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kind of database, found by {@link ServiceLoader}. Extend {@link StandardDialect} and override what differs.
 * Making one must not load its driver.
 */
public interface Dialect {
    /** What a connection is for. */
    enum Purpose {
        READ,
        WRITE,
        /** Writing a new file that nobody sees before it is whole. */
        BUILD
    }

    /**
     * What a database's names and tables may hold.
     *
     * @param reserved the column names that it keeps for itself, in lower case
     */
    record Limits(int columnNameBytes, int tableNameBytes, int columns, Set<String> reserved) {}

    /** Refuses a value, in its held form, that the database would change or cannot store. */
    @FunctionalInterface
    interface Check {
        void on(Vector values, int row);
    }

    /** Gives a value that is not null, in its held form, as the driver takes it. */
    @FunctionalInterface
    interface Parameter {
        Object of(Vector values, int row);
    }

    /** The names by which {@code jdbc:NAME:} and {@code NAME://} select it. */
    List<String> names();

    /** This dialect as one of its names means it, before any server is asked. */
    Dialect named(String name);

    /** The local file that is the database, if it is one. */
    Optional<Path> file(String location);

    /** Refuses a location through which the driver could reach a local file outside the confinement. */
    default void confine(String location, Confinement confinement) {
        throw new UsageException("The studio cannot open " + location
                + ": it cannot tell which local files that driver would reach. Use the command line.");
    }

    /** Opens a connection that does not commit by itself. One for reading sees a single state and cannot write. */
    Connection connect(String location, Purpose purpose) throws SQLException;

    /** This dialect, fitted to the server behind the connection. */
    Dialect fitted(Connection connection) throws SQLException;

    /** This dialect for adding rows to new tables of a file that is being built, where it may commit as it likes. */
    Dialect building();

    /** Text that is equal for all connections to one database, however its location is spelled. */
    String identity(Connection connection) throws SQLException;

    /** Closes a connection, even while another thread waits on it. */
    void hangUp(Connection connection) throws SQLException;

    Limits limits();

    String quote(String name);

    String quote(TableName table);

    /** The name, changed where the database would refuse it however it is quoted. */
    String legal(String name);

    /** Matches a string, a quoted name or a comment, in which {@code :name} is no parameter. */
    String quotedText();

    /** The type to create for an Avro type, which holds each of its values. Nested types are held as JSON. */
    SqlType typeFor(ValueType type);

    /**
     * How an existing column holds an Avro type.
     *
     * @param created whether avroflow made the column for that type
     */
    SqlType typeFor(ValueType type, SqlType existing, boolean created);

    /** What must be checked of each value beyond the range of the type, if anything. */
    @Nullable
    Check check(SqlType type);

    Parameter parameter(SqlType type);

    void bind(PreparedStatement statement, int position, SqlType type, @Nullable Object value) throws SQLException;

    /** The namespaces in which an unqualified table is sought. New tables go in the first. */
    List<String> searchPath(Connection connection) throws SQLException;

    /** The names of a namespace's tables and views. */
    List<String> tables(Connection connection, String namespace) throws SQLException;

    /** The namespaces worth browsing besides the first of the search path. */
    default List<String> userNamespaces(Connection connection) throws SQLException {
        return List.of();
    }

    boolean hasNamespace(Connection connection, String namespace) throws SQLException;

    List<SqlColumn> columns(Connection connection, TableName table) throws SQLException;

    /** A query's columns, all nullable, found without running it. */
    List<SqlColumn> columns(Connection connection, Query query) throws SQLException;

    /** The columns with types that are certain, which may take a look at the values where a type is open. */
    List<SqlColumn> survey(Connection connection, Query query, List<SqlColumn> columns) throws SQLException;

    List<String> primaryKey(Connection connection, TableName table) throws SQLException;

    /** The first column of each index. */
    Set<String> indexedColumns(Connection connection, TableName table) throws SQLException;

    /** The foreign keys that refer to the table. */
    List<ForeignKey> references(Connection connection, TableName table) throws SQLException;

    /** The statement that makes a table. */
    String create(TableSpec table);

    /** The statements that add the keys that {@link #create} leaves until the table is loaded. */
    List<String> complete(TableSpec table);

    String index(TableName table, TableSpec.Key key);

    String dropIndex(TableName table, TableSpec.Key key);

    String addColumn(TableName table, SqlColumn column);

    /** How to replace all rows of some tables, which are given children first. */
    Emptying empty(Connection connection, List<TableName> tables) throws SQLException;

    /** Whether a rollback undoes CREATE, ALTER and DROP. If not, tables are built under other names and renamed. */
    boolean rollsBackDefinitions();

    /** The statement that makes the table so that it vanishes with the connection, if that is of use here. */
    Optional<String> createTemporary(TableSpec table);

    /** Commits, and gives each table of the map its new name, in order and as nearly at once as the database can. */
    void commit(Connection connection, Map<TableName, TableName> renames) throws SQLException;

    /** Refuses an existing table whose changes could not be rolled back. */
    void checkWritable(Connection connection, TableName table) throws SQLException;

    /** Whether {@link #tryLock} works. If not, runs wait for each other on a row of {@code _avroflow}. */
    boolean hasLocks();

    /** Whether a row that one connection has inserted makes only those wait that insert the same key, as in H2. */
    default boolean locksByInserting() {
        return false;
    }

    /** Takes a lock on a name for the rest of the run, unless another run holds it. */
    boolean tryLock(Connection connection, long name) throws SQLException;

    /** Checks deferred constraints now, and from now on at each statement. */
    void checkConstraints(Connection connection) throws SQLException;

    /** Whether a query that is being read leaves another connection free to make and fill new tables. */
    boolean readsBesideWrites();

    /** Whether the rows that were sent caused the failure, so that others may succeed. */
    boolean isCausedByRow(SQLException failure);

    /** A loader for the columns, of which the first {@code keys} are keys. */
    Loader loader(Connection connection, TableName table, List<SqlColumn> columns, int keys) throws SQLException;

    /** How the tasks of a cluster load this database side by side, if they can. */
    default Optional<StagingSql> staging() {
        return Optional.empty();
    }

    /** Whether a table that the transaction has looked at was replaced since it began, and would seem empty to it. */
    boolean isOutdated(Connection connection) throws SQLException;

    /** Runs a query whose columns have the types. */
    RowStream open(Connection connection, Query query, List<SqlType> types) throws SQLException;

    /** Reads a cell that {@link #open} gave into a vector of the type's held form. */
    ScalarParser decoder(SqlType type);

    /** Whether several queries can be read side by side on one connection. */
    boolean interleavesQueries();

    /** A hidden column that sorts a table's rows about as they were inserted, if there is one. */
    Optional<String> insertionOrder();
}
