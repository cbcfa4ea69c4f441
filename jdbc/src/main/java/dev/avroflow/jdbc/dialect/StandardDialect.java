package dev.avroflow.jdbc.dialect;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.error.ValueException;
import dev.avroflow.jdbc.dialect.SqlType.Family;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.JavaValues;
import dev.avroflow.value.ScalarParser;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Standard SQL over plain JDBC, from which each dialect departs where its database does. */
public abstract class StandardDialect extends StandardDefinitions {
    /** Strings, quoted names and comments as the standard has them. */
    protected static final String QUOTED_TEXT = "'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/";

    /** The finest fraction of a second that databases commonly keep. */
    protected static final int MICROS = 6;

    private static final int FETCH_SIZE = 1000;

    @Override
    public Dialect named(String name) {
        return this;
    }

    @Override
    public Optional<Path> file(String location) {
        return Optional.empty();
    }

    /** Sets up a new connection for its purpose and runs the statements on it, or else closes it. */
    protected static Connection prepare(Connection connection, Purpose purpose, String... statements)
            throws SQLException {
        try {
            for (String statement : statements) {
                Sql.run(connection, statement);
            }
            int isolation = purpose == Purpose.READ
                    ? Connection.TRANSACTION_REPEATABLE_READ
                    : Connection.TRANSACTION_READ_COMMITTED;
            if (connection.getMetaData().supportsTransactionIsolationLevel(isolation)) {
                connection.setTransactionIsolation(isolation);
            }
            connection.setReadOnly(purpose == Purpose.READ);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Dialect fitted(Connection connection) throws SQLException {
        return this;
    }

    @Override
    public Dialect building() {
        return this;
    }

    @Override
    public String identity(Connection connection) throws SQLException {
        return connection.getMetaData().getURL();
    }

    @Override
    public void hangUp(Connection connection) throws SQLException {
        try (connection) {
            connection.rollback();
        }
    }

    @Override
    public String quotedText() {
        return QUOTED_TEXT;
    }

    @Override
    public SqlType typeFor(ValueType type, SqlType existing, boolean created) {
        return existing;
    }

    /** The type of a result's column. */
    protected SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
        return JdbcTypes.of(columns, column);
    }

    @Override
    public @Nullable Check check(SqlType type) {
        return type.family() != Family.DOUBLE && type.family() != Family.REAL
                ? null
                : (values, row) -> {
                    double value = ((DoubleVector) values).get(row);
                    if (!Double.isFinite(value)) {
                        throw new ValueException(
                                value,
                                "cannot be stored by this database",
                                "Filter it out, or cast the field to text.");
                    }
                    refuseNegativeZero(values, row);
                };
    }

    protected static void refuseNegativeZero(Vector values, int row) {
        if (Double.doubleToRawLongBits(((DoubleVector) values).get(row)) == Long.MIN_VALUE) {
            throw new ValueException(
                    "-0.0",
                    "would lose its sign in this database",
                    "Add 0 to the field, which makes it 0.0, or cast it to text.");
        }
    }

    @Override
    public Parameter parameter(SqlType type) {
        ValueType held = type.heldType();
        return switch (type.family()) {
            case INSTANT -> (values, row) -> ((Instant) JavaValues.get(held, values, row)).atOffset(ZoneOffset.UTC);
            case INTERVAL -> (values, row) -> JavaValues.get(held, values, row).toString();
            case TEXT, ARRAY -> (values, row) -> ((BytesVector) values).getString(row);
            case DOUBLE -> (values, row) -> ((DoubleVector) values).get(row);
            case INTEGER -> (values, row) -> ((LongVector) values).get(row);
            default -> (values, row) -> JavaValues.get(held, values, row);
        };
    }

    @Override
    public void bind(PreparedStatement statement, int position, SqlType type, @Nullable Object value)
            throws SQLException {
        if (value == null) {
            statement.setNull(position, type.family().jdbcType);
        } else {
            statement.setObject(position, value);
        }
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        String current = connection.getMetaData().supportsSchemasInTableDefinitions()
                ? connection.getSchema()
                : connection.getCatalog();
        return List.of(Objects.requireNonNullElse(current, ""));
    }

    @Override
    public List<String> tables(Connection connection, String namespace) throws SQLException {
        return new JdbcMetadata(connection, namespace).tables();
    }

    @Override
    public boolean hasNamespace(Connection connection, String namespace) throws SQLException {
        return new JdbcMetadata(connection, "").namespaces().contains(namespace);
    }

    @Override
    public List<SqlColumn> columns(Connection connection, TableName table) throws SQLException {
        return new JdbcMetadata(connection, table.namespace())
                .constrain(table.name(), columns(connection, Query.of("SELECT * FROM " + quote(table))));
    }

    @Override
    public List<SqlColumn> columns(Connection connection, Query query) throws SQLException {
        try (PreparedStatement statement = prepare(connection, query)) {
            ResultSetMetaData metadata = statement.getMetaData();
            List<SqlColumn> columns = new ArrayList<>();
            for (int i = 1; metadata != null && i <= metadata.getColumnCount(); i++) {
                columns.add(new SqlColumn(metadata.getColumnLabel(i), typeOf(metadata, i), true, false));
            }
            return columns;
        }
    }

    @Override
    public List<SqlColumn> survey(Connection connection, Query query, List<SqlColumn> columns) throws SQLException {
        Map<Integer, DigitCount> open = new HashMap<>();
        IntStream.range(0, columns.size())
                .filter(i -> isOpenDecimal(columns.get(i).type()))
                .forEach(i -> open.put(i, new DigitCount()));
        if (!open.isEmpty()) {
            countDigits(connection, query, columns.size(), open);
        }
        List<SqlColumn> settled = new ArrayList<>(columns);
        open.forEach((i, digits) -> settled.set(
                i, columns.get(i).withType(digits.toType(columns.get(i).type().sql()))));
        return settled;
    }

    protected static boolean isOpenDecimal(SqlType type) {
        return type.family() == Family.DECIMAL && type.precision() == 0;
    }

    /** Measures the numbers in some of a query's columns, which are counted from 0. */
    protected void countDigits(Connection connection, Query query, int width, Map<Integer, DigitCount> columns)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, query);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                for (Map.Entry<Integer, DigitCount> column : columns.entrySet()) {
                    Optional.ofNullable(rows.getBigDecimal(column.getKey() + 1)).ifPresent(column.getValue()::add);
                }
            }
        }
    }

    @Override
    public List<String> primaryKey(Connection connection, TableName table) throws SQLException {
        return new JdbcMetadata(connection, table.namespace()).primaryKey(table.name());
    }

    @Override
    public Set<String> indexedColumns(Connection connection, TableName table) throws SQLException {
        return new JdbcMetadata(connection, table.namespace()).indexedColumns(table.name());
    }

    @Override
    public List<ForeignKey> references(Connection connection, TableName table) throws SQLException {
        return new JdbcMetadata(connection, table.namespace()).references(table.name());
    }

    @Override
    public boolean isOutdated(Connection connection) throws SQLException {
        return false;
    }

    @Override
    public void checkWritable(Connection connection, TableName table) throws SQLException {}

    @Override
    public boolean hasLocks() {
        return true;
    }

    @Override
    public boolean tryLock(Connection connection, long name) throws SQLException {
        return true;
    }

    @Override
    public void checkConstraints(Connection connection) throws SQLException {}

    @Override
    public boolean readsBesideWrites() {
        return true;
    }

    @Override
    public boolean isCausedByRow(SQLException failure) {
        // Data exceptions, broken constraints, triggers that object, and a view's check option.
        return Stream.of("22", "23", "27", "44", "45").anyMatch(String.valueOf(failure.getSQLState())::startsWith);
    }

    @Override
    public Loader loader(Connection connection, TableName table, List<SqlColumn> columns, int keys)
            throws SQLException {
        return new InsertLoader(this, connection, "INSERT INTO", table, columns, keys, 1);
    }

    @Override
    public RowStream open(Connection connection, Query query, List<SqlType> types) throws SQLException {
        return new CursorRows(
                prepare(connection, query), types.stream().map(this::getter).toList());
    }

    /** A statement that streams the query's result, with its values bound. */
    protected final PreparedStatement prepare(Connection connection, Query query) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(query.sql());
        statement.setFetchSize(FETCH_SIZE);
        for (int i = 0; i < query.values().size(); i++) {
            bindText(statement, i + 1, query.values().get(i));
        }
        return statement;
    }

    /** Binds a query's parameter, which is text whatever it stands for. */
    protected void bindText(PreparedStatement statement, int position, @Nullable String value) throws SQLException {
        statement.setString(position, value);
    }

    protected CursorRows.Getter getter(SqlType type) {
        return JdbcTypes.getter(type);
    }

    @Override
    public ScalarParser decoder(SqlType type) {
        return CursorRows.decoder(type.heldType());
    }

    @Override
    public boolean interleavesQueries() {
        return false;
    }

    @Override
    public Optional<String> insertionOrder() {
        return Optional.empty();
    }
}
