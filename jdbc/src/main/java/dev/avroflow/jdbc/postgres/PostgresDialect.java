package dev.avroflow.jdbc.postgres;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Words;
import dev.avroflow.error.ValueException;
import dev.avroflow.jdbc.dialect.DigitCount;
import dev.avroflow.jdbc.dialect.Emptying;
import dev.avroflow.jdbc.dialect.Loader;
import dev.avroflow.jdbc.dialect.Query;
import dev.avroflow.jdbc.dialect.RowStream;
import dev.avroflow.jdbc.dialect.Sql;
import dev.avroflow.jdbc.dialect.SqlColumn;
import dev.avroflow.jdbc.dialect.SqlType;
import dev.avroflow.jdbc.dialect.SqlType.Family;
import dev.avroflow.jdbc.dialect.StagingSql;
import dev.avroflow.jdbc.dialect.StandardDialect;
import dev.avroflow.jdbc.dialect.TableName;
import dev.avroflow.jdbc.dialect.TableSpec;
import dev.avroflow.schema.ValueType;
import dev.avroflow.storage.Confinement;
import dev.avroflow.value.Decimals;
import dev.avroflow.value.Digits;
import dev.avroflow.value.Interval;
import dev.avroflow.value.JavaValues;
import dev.avroflow.value.ScalarParser;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. */
public final class PostgresDialect extends StandardDialect {
    private static final Limits LIMITS =
            new Limits(63, 63, 1600, Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"));
    /** A row too large for a page or an index, and an exception that a trigger raises. */
    private static final Set<String> ROW_STATES = Set.of("54000", "P0001");

    @Override
    public List<String> names() {
        return List.of("postgresql", "postgres");
    }

    @Override
    public void confine(String location, Confinement confinement) {
        PostgresLogin.of(location, Map.of()).url().confine();
    }

    @Override
    public List<String> userNamespaces(Connection connection) throws SQLException {
        return Sql.texts(
                connection,
                "SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)' ORDER BY 1");
    }

    @Override
    public Connection connect(String location, Purpose purpose) throws SQLException {
        // A scan would otherwise join another session's part way through, and types that are read as text follow the
        // zone.
        return prepare(
                PostgresLogin.of(location, System.getenv()).connect(),
                purpose,
                "SET synchronize_seqscans = off; SET TIME ZONE 'UTC'");
    }

    @Override
    public String identity(Connection connection) throws SQLException {
        return Sql.texts(connection, "SELECT pg_postmaster_start_time() || ' ' || current_database()")
                .get(0);
    }

    @Override
    public void hangUp(Connection connection) throws SQLException {
        // The server notices that a client has gone only when it next writes to it.
        try {
            connection.unwrap(org.postgresql.PGConnection.class).cancelQuery();
        } finally {
            connection.abort(Runnable::run);
        }
    }

    @Override
    public Limits limits() {
        return LIMITS;
    }

    @Override
    public String quotedText() {
        return "\\b[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|(?<![\\w$])(?<tag>\\$(?:[A-Za-z_]\\w*+)?\\$).*?\\k<tag>|"
                + QUOTED_TEXT;
    }

    @Override
    public SqlType typeFor(ValueType type) {
        return PostgresTypes.create(type);
    }

    @Override
    protected SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
        SqlType type = PostgresTypes.named(
                columns.getColumnTypeName(column), columns.getPrecision(column), columns.getScale(column));
        // The name of an array outside the search path has no leading underscore, and that of an enum may have one.
        boolean array = columns.getColumnType(column) == Types.ARRAY;
        SqlType other = SqlType.of(columns.getColumnTypeName(column), Family.OTHER);
        return array == (type.family() == Family.ARRAY) ? type : array ? SqlType.array(other) : other;
    }

    @Override
    public @Nullable Check check(SqlType type) {
        ValueType held = type.heldType();
        return switch (type.family()) {
            case TEXT, JSON, OTHER, ARRAY -> PostgresDialect::refuseNul;
            case DECIMAL ->
                isOpenDecimal(type) ? (values, row) -> BinaryNumeric.check(Decimals.get(held, values, row)) : null;
            case INTERVAL ->
                (values, row) -> {
                    Interval interval = (Interval) JavaValues.get(held, values, row);
                    if ((interval.months() | interval.days()) > Integer.MAX_VALUE
                            || interval.millis() % Digits.powerOfTen(Math.max(0, 3 - type.scale())) != 0) {
                        throw new ValueException(
                                interval, "is longer or finer than the interval column holds", "Cast it to text.");
                    }
                };
            default -> null;
        };
    }

    private static void refuseNul(Vector values, int row) {
        BytesVector text = (BytesVector) values;
        byte[] bytes = text.array();
        for (int at = text.start(row), end = at + text.length(row); at < end; at += 8) {
            if (Words.firstFlagged(Words.flagBelow(Words.getLong(bytes, at), 1)) < Math.min(8, end - at)) {
                throw new ValueException(
                        text.getString(row).replace("\0", "\\u0000"),
                        "holds U+0000, which PostgreSQL cannot store in text",
                        "Remove that character, or load the field as bytes.");
            }
        }
    }

    // Text without a type takes that of its column.
    @Override
    public void bind(PreparedStatement statement, int position, SqlType type, @Nullable Object value)
            throws SQLException {
        if (value == null || value instanceof String) {
            statement.setObject(position, value, Types.OTHER);
        } else {
            statement.setObject(position, value);
        }
    }

    @Override
    protected void bindText(PreparedStatement statement, int position, @Nullable String value) throws SQLException {
        bind(statement, position, PostgresTypes.TEXT, value);
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        List<String> schemas = Sql.texts(connection, "SELECT unnest(current_schemas(false))");
        return schemas.isEmpty() ? List.of("") : schemas;
    }

    @Override
    public List<String> tables(Connection connection, String namespace) throws SQLException {
        return Sql.texts(
                connection,
                "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ? AND relkind IN ('r', 'p', 'v', 'm', 'f') ORDER BY 1",
                namespace);
    }

    @Override
    public List<SqlColumn> columns(Connection connection, Query query) throws SQLException {
        return super.columns(connection, escaped(query));
    }

    /** The driver takes a question mark for a parameter, so one that is an operator is doubled. */
    private Query escaped(Query query) {
        Pattern marks = Pattern.compile(quotedText() + "|\\?", Pattern.DOTALL);
        return new Query(
                query.pieces().stream()
                        .map(piece -> marks.matcher(piece)
                                .replaceAll(found -> found.group().equals("?") ? "??" : "$0"))
                        .toList(),
                query.values());
    }

    @Override
    protected void countDigits(Connection connection, Query query, int width, Map<Integer, DigitCount> columns)
            throws SQLException {
        // Only finite numbers have a scale.
        String measures = Sql.join(
                columns.keySet(),
                i -> "length(trunc(max(abs(c#)) FILTER (WHERE scale(c#) IS NOT NULL))::text), max(scale(c#))"
                        .replace("#", i.toString()));
        String sql = "SELECT " + measures + from(connection, query, width);
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            int position = 1;
            for (DigitCount digits : columns.values()) {
                digits.add(row.getInt(position++), row.getInt(position++));
            }
        }
    }

    @Override
    public RowStream open(Connection connection, Query query, List<SqlType> types) throws SQLException {
        String columns = Sql.join(IntStream.range(0, types.size()).boxed().toList(), i -> {
            SqlType type = types.get(i);
            Family family = Objects.requireNonNullElse(type.element(), type).family();
            boolean asText = family == Family.OTHER || family == Family.JSON || family == Family.UUID;
            return "c" + i + (!asText ? "" : type.element() == null ? "::text" : "::text[]");
        });
        return new CopyRows(connection, "SELECT " + columns + from(connection, query, types.size()));
    }

    /**
     * The query as a FROM clause with the columns c0, c1 and so on. COPY takes no parameters, so each value is bound
     * into a setting of the transaction, which the query reads.
     */
    private String from(Connection connection, Query query, int width) throws SQLException {
        StringBuilder sql = new StringBuilder(query.pieces().get(0));
        if (!query.values().isEmpty()) {
            try (PreparedStatement statement =
                    connection.prepareStatement(escaped(query).sql())) {
                ParameterMetaData parameters = statement.getParameterMetaData();
                for (int i = 1; i < query.pieces().size(); i++) {
                    String value = query.values().get(i - 1);
                    String setting = "avroflow.parameter" + i;
                    Sql.texts(
                            connection,
                            "SELECT set_config(?, ?, true)",
                            setting,
                            Objects.requireNonNullElse(value, ""));
                    String type = parameters.getParameterTypeName(i);
                    sql.append("CAST(").append(value == null ? "NULL" : "current_setting('" + setting + "')");
                    sql.append(" AS ")
                            .append(type.startsWith("\"") ? type : quote(type))
                            .append(')')
                            .append(query.pieces().get(i));
                }
            }
        }
        return " FROM (" + sql + "\n) q ("
                + Sql.join(IntStream.range(0, width).boxed().toList(), i -> "c" + i) + ")";
    }

    @Override
    public ScalarParser decoder(SqlType type) {
        return CopyRows.decoder(type);
    }

    @Override
    public Optional<String> insertionOrder() {
        return Optional.of("ctid");
    }

    // Keys are built and checked far faster in one go than row by row.
    @Override
    public String create(TableSpec table) {
        return "CREATE TABLE " + body(table, List.of());
    }

    @Override
    public List<String> complete(TableSpec table) {
        return Stream.concat(
                        constraints(table).stream()
                                .map(constraint -> "ALTER TABLE " + quote(table.name()) + " ADD " + constraint),
                        super.complete(table).stream())
                .toList();
    }

    @Override
    public String index(TableName table, TableSpec.Key key) {
        return "CREATE INDEX ON " + quote(table) + " " + columnsOf(key);
    }

    @Override
    public Emptying empty(Connection connection, List<TableName> tables) throws SQLException {
        Truncation truncation = new Truncation(this, connection, tables);
        return truncation.isSafe() ? truncation.statements() : super.empty(connection, tables);
    }

    // The snapshot shows each table's file as it was, and the function as it is.
    @Override
    public boolean isOutdated(Connection connection) throws SQLException {
        String replaced =
                "SELECT 1 FROM pg_locks l WHERE pid = pg_backend_pid() AND locktype = 'relation' AND NOT EXISTS"
                        + " (SELECT FROM pg_class c WHERE c.oid = l.relation AND relfilenode IN (0, pg_relation_filenode(c.oid)))";
        return !Sql.texts(connection, replaced).isEmpty();
    }

    @Override
    public Optional<StagingSql> staging() {
        return Optional.of(new PostgresStaging(this));
    }

    @Override
    public boolean rollsBackDefinitions() {
        return true;
    }

    @Override
    public boolean tryLock(Connection connection, long name) throws SQLException {
        return Sql.list(connection, "SELECT pg_try_advisory_xact_lock(?)", row -> row.getBoolean(1), name)
                .get(0);
    }

    @Override
    public void checkConstraints(Connection connection) throws SQLException {
        Sql.run(connection, "SET CONSTRAINTS ALL IMMEDIATE");
    }

    @Override
    public boolean isCausedByRow(SQLException failure) {
        return super.isCausedByRow(failure) || ROW_STATES.contains(String.valueOf(failure.getSQLState()));
    }

    @Override
    public Loader loader(Connection connection, TableName table, List<SqlColumn> columns, int keys)
            throws SQLException {
        boolean binary = columns.stream()
                        .map(column -> column.type().family())
                        .noneMatch(family -> family == Family.OTHER || family == Family.ARRAY)
                && columns.stream().limit(keys).allMatch(key -> key.type().sql().equals("bigint"));
        // COPY refuses views and row security, and passes rules by.
        String special =
                "SELECT 1 FROM pg_class WHERE oid = to_regclass(?) AND (relhasrules OR row_security_active(oid))";
        if (!binary || !Sql.texts(connection, special, quote(table)).isEmpty()) {
            return super.loader(connection, table, columns, keys);
        }
        String names = Sql.join(columns, column -> quote(column.name()));
        return new CopyLoader(
                connection, "COPY " + quote(table) + " (" + names + ") FROM STDIN (FORMAT binary)", columns, keys);
    }
}
