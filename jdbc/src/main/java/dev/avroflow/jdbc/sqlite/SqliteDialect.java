package dev.avroflow.jdbc.sqlite;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.UsageException;
import dev.avroflow.error.ValueException;
import dev.avroflow.jdbc.dialect.CursorRows;
import dev.avroflow.jdbc.dialect.Dialect;
import dev.avroflow.jdbc.dialect.ForeignKey;
import dev.avroflow.jdbc.dialect.InsertLoader;
import dev.avroflow.jdbc.dialect.Loader;
import dev.avroflow.jdbc.dialect.Query;
import dev.avroflow.jdbc.dialect.SortableText;
import dev.avroflow.jdbc.dialect.Sql;
import dev.avroflow.jdbc.dialect.SqlColumn;
import dev.avroflow.jdbc.dialect.SqlType;
import dev.avroflow.jdbc.dialect.SqlType.Family;
import dev.avroflow.jdbc.dialect.StandardDialect;
import dev.avroflow.jdbc.dialect.TableName;
import dev.avroflow.jdbc.dialect.TableSpec;
import dev.avroflow.schema.ValueType;
import dev.avroflow.storage.Confinement;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQLite. Its location is a file's path, or a URL that starts with {@code jdbc:sqlite:}. */
public final class SqliteDialect extends StandardDialect {
    private static final String PREFIX = "jdbc:sqlite:";
    private static final Limits LIMITS = new Limits(1000, 1000, 2000, Set.of("_rowid_"));
    private static final int VALUES_PER_STATEMENT = 512;
    private static final Pattern NUMBER = Pattern.compile("\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*+");

    private final boolean writesPages;

    public SqliteDialect() {
        this(false);
    }

    private SqliteDialect(boolean writesPages) {
        this.writesPages = writesPages;
    }

    @Override
    public Dialect building() {
        return new SqliteDialect(true);
    }

    @Override
    public List<String> names() {
        return List.of("sqlite");
    }

    @Override
    public Optional<Path> file(String location) {
        if (!location.startsWith(PREFIX)) {
            return Optional.of(Path.of(location));
        }
        String path = location.substring(PREFIX.length()).replaceFirst("\\?.*", "");
        return path.startsWith(":") || path.startsWith("file:") ? Optional.empty() : Optional.of(Path.of(path));
    }

    @Override
    public void confine(String location, Confinement confinement) {
        // The driver reads such a URL's path from the working folder, and its settings can name other files.
        if (location.startsWith("jdbc:") || location.contains("://")) {
            throw new UsageException(
                    "The studio opens SQLite by the path of a file that ends with .db, .sqlite or .sqlite3, and not as "
                            + location + ".");
        }
        confinement.check(Path.of(location));
    }

    @Override
    public Connection connect(String location, Purpose purpose) throws SQLException {
        return SqliteConnections.open(
                location.startsWith(PREFIX)
                        ? location
                        : PREFIX + Path.of(location).toUri(),
                purpose);
    }

    @Override
    public String identity(Connection connection) throws SQLException {
        return Sql.texts(connection, "SELECT file FROM pragma_database_list WHERE name = 'main'")
                .get(0);
    }

    @Override
    public void hangUp(Connection connection) throws SQLException {
        SqliteConnections.interrupt(connection);
        connection.close();
    }

    @Override
    public Limits limits() {
        return LIMITS;
    }

    @Override
    public String quotedText() {
        return QUOTED_TEXT + "|`[^`]*+`|\\[[^]]*+]";
    }

    @Override
    public SqlType typeFor(ValueType type) {
        return SqliteTypes.create(type);
    }

    @Override
    public SqlType typeFor(ValueType type, SqlType existing, boolean created) {
        return SqliteTypes.holding(type, existing);
    }

    @Override
    protected SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
        // The driver calls a column that has no declared type NUMERIC.
        String name = columns.getColumnTypeName(column);
        int precision = columns.getPrecision(column);
        String size = "(" + precision
                + (SqliteTypes.namesNumber(SqliteTypes.declared(name)) ? "," + columns.getScale(column) : "") + ")";
        return SqliteTypes.declared(precision > 0 ? name + size : name.equals("NUMERIC") ? "" : name);
    }

    @Override
    public @Nullable Check check(SqlType type) {
        if (type.family() == Family.DOUBLE) {
            // An INSERT stores a whole number as an integer, which has no sign of zero.
            return writesPages ? null : StandardDialect::refuseNegativeZero;
        }
        return type.family() != Family.TEXT || !SqliteTypes.coercesText(type)
                ? null
                : (values, row) -> {
                    String text = ((BytesVector) values).getString(row);
                    if (NUMBER.matcher(text).matches()) {
                        throw new ValueException(
                                text,
                                "would become a number in a column declared " + type.sql(),
                                "Declare the column TEXT.");
                    }
                };
    }

    @Override
    public Parameter parameter(SqlType type) {
        if (SqliteTypes.isSpelledOut(type)) {
            ValueAction<Bytes> writer = SortableText.writer(type.heldType());
            return (values, row) -> {
                Bytes text = new Bytes();
                writer.run(text, values, row);
                return text.toString();
            };
        }
        return switch (type.family()) {
            // As a number, SQLite would store NaN as null.
            case DOUBLE ->
                (values, row) -> {
                    double value = ((DoubleVector) values).get(row);
                    return Double.isNaN(value) ? "NaN" : (Object) value;
                };
            case BOOLEAN -> super.parameter(SqliteTypes.INTEGER);
            default -> super.parameter(type);
        };
    }

    @Override
    public List<String> searchPath(Connection connection) {
        return List.of("");
    }

    @Override
    public List<String> tables(Connection connection, String namespace) throws SQLException {
        return Sql.texts(
                connection,
                "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name");
    }

    @Override
    public boolean hasNamespace(Connection connection, String namespace) {
        return false;
    }

    @Override
    public List<SqlColumn> columns(Connection connection, TableName table) throws SQLException {
        return SqliteMetadata.columns(connection, table);
    }

    @Override
    public List<SqlColumn> columns(Connection connection, Query query) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
            // The driver fails to count the columns of a statement that has none.
            if (((org.sqlite.core.CoreStatement) statement).pointer.safeRunInt(org.sqlite.core.DB::column_count) == 0) {
                return List.of();
            }
        }
        return super.columns(connection, query);
    }

    @Override
    public List<SqlColumn> survey(Connection connection, Query query, List<SqlColumn> columns) throws SQLException {
        int[] open = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type().family() == Family.OTHER)
                .toArray();
        if (open.length == 0) {
            return columns;
        }
        List<ValueSurvey> surveys = Arrays.stream(open)
                .mapToObj(i -> new ValueSurvey(columns.get(i).type()))
                .toList();
        try (PreparedStatement statement = prepare(connection, query);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next() && !Thread.currentThread().isInterrupted()) {
                for (int i = 0; i < open.length; i++) {
                    surveys.get(i).add(rows.getObject(open[i] + 1));
                }
            }
        }
        List<SqlColumn> settled = new ArrayList<>(columns);
        for (int i = 0; i < open.length; i++) {
            settled.set(open[i], columns.get(open[i]).withType(surveys.get(i).toType()));
        }
        return settled;
    }

    @Override
    public List<String> primaryKey(Connection connection, TableName table) throws SQLException {
        return SqliteMetadata.primaryKey(connection, table);
    }

    @Override
    public Set<String> indexedColumns(Connection connection, TableName table) throws SQLException {
        return SqliteMetadata.indexedColumns(connection, table);
    }

    @Override
    public List<ForeignKey> references(Connection connection, TableName table) throws SQLException {
        return SqliteMetadata.references(connection, table);
    }

    // Only a primary key of one column is made with the table. Indexes are faster to build afterwards.
    @Override
    public String create(TableSpec table) {
        return super.create(new TableSpec(
                table.name(),
                table.columns(),
                table.keys().stream().filter(SqliteDialect::isOwnKey).toList(),
                table.parent()));
    }

    @Override
    public List<String> complete(TableSpec table) {
        return table.keys().stream()
                .filter(key -> !isOwnKey(key))
                .map(key -> index(table.name(), key))
                .toList();
    }

    private static boolean isOwnKey(TableSpec.Key key) {
        return key.strength() == TableSpec.Strength.PRIMARY && key.columns().size() == 1;
    }

    @Override
    public boolean rollsBackDefinitions() {
        return true;
    }

    @Override
    public boolean readsBesideWrites() {
        return false;
    }

    @Override
    public boolean isCausedByRow(SQLException failure) {
        return SqliteConnections.isCausedByRow(failure);
    }

    @Override
    public Loader loader(Connection connection, TableName table, List<SqlColumn> columns, int keys)
            throws SQLException {
        if (writesPages) {
            return new PageLoader(connection, Path.of(identity(connection)), table, columns, keys);
        }
        // A table's own ON CONFLICT clause could drop or replace rows unseen.
        return new InsertLoader(this, connection, "INSERT OR ABORT INTO", table, columns, keys, VALUES_PER_STATEMENT);
    }

    // SQLite never finds text equal to a number that an expression gives, so a plain number is bound as one.
    @Override
    protected void bindText(PreparedStatement statement, int position, @Nullable String value) throws SQLException {
        if (value != null && value.matches("0|-?[1-9]\\d{0,17}")) {
            statement.setLong(position, Long.parseLong(value));
        } else if (value != null && value.length() <= 16 && value.matches("-?(0|[1-9]\\d*)\\.\\d+")) {
            statement.setDouble(position, Double.parseDouble(value));
        } else {
            statement.setString(position, value);
        }
    }

    @Override
    protected CursorRows.Getter getter(SqlType type) {
        return (rows, column) -> {
            Object value = rows.getObject(column);
            // The driver puts this character where text is not UTF-8.
            return value instanceof String text && text.indexOf('\ufffd') >= 0
                    ? new CursorRows.RawText(Bytes.copyOf(rows.getBytes(column)))
                    : value;
        };
    }

    @Override
    public boolean interleavesQueries() {
        return true;
    }

    @Override
    public Optional<String> insertionOrder() {
        return Optional.of("_rowid_");
    }
}
