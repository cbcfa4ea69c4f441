package dev.avroflow.jdbc.mysql;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import dev.avroflow.jdbc.dialect.CursorRows;
import dev.avroflow.jdbc.dialect.Dialect;
import dev.avroflow.jdbc.dialect.InsertLoader;
import dev.avroflow.jdbc.dialect.JdbcTypes;
import dev.avroflow.jdbc.dialect.Loader;
import dev.avroflow.jdbc.dialect.ServerUrl;
import dev.avroflow.jdbc.dialect.Sql;
import dev.avroflow.jdbc.dialect.SqlColumn;
import dev.avroflow.jdbc.dialect.SqlType;
import dev.avroflow.jdbc.dialect.SqlType.Family;
import dev.avroflow.jdbc.dialect.StagingSql;
import dev.avroflow.jdbc.dialect.StandardDialect;
import dev.avroflow.jdbc.dialect.TableName;
import dev.avroflow.jdbc.dialect.TableSpec;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import dev.avroflow.storage.Confinement;
import dev.avroflow.value.Decimals;
import dev.avroflow.value.FloatText;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL, both through MariaDB's driver. */
public final class MySqlDialect extends StandardDialect {
    /** A foreign key is named after its table with a suffix, and that name too must fit in 64 characters. */
    private static final Limits LIMITS =
            new Limits(64, 56, 1017, Set.of("db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id"));

    private static final SqlType TEXT = SqlType.of("LONGTEXT", Family.TEXT);
    private static final int MOST_DIGITS = 65;
    private static final int MOST_PLACES = 30;
    private static final int VALUES_PER_STATEMENT = 2048;
    static final int INDEXED_PREFIX = 191;

    /** Errors that a value causes but whose SQL state does not say so: row too large, truncated, incorrect, check. */
    private static final Set<Integer> ROW_ERRORS = Set.of(1118, 1265, 1366, 1526, 3819);

    /** What a statement takes of a packet besides its one long value. */
    private static final int PACKET_OVERHEAD = 1024;

    private final boolean mariadb;
    private final long largestPacket;

    public MySqlDialect() {
        this(false, Long.MAX_VALUE);
    }

    private MySqlDialect(boolean mariadb, long largestPacket) {
        this.mariadb = mariadb;
        this.largestPacket = largestPacket;
    }

    @Override
    public List<String> names() {
        return List.of("mysql", "mariadb");
    }

    @Override
    public Dialect named(String name) {
        return new MySqlDialect(name.equals("mariadb"), Long.MAX_VALUE);
    }

    @Override
    public Dialect fitted(Connection connection) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT version(), @@max_allowed_packet",
                        row -> new MySqlDialect(row.getString(1).contains("MariaDB"), row.getLong(2)))
                .get(0);
    }

    @Override
    public void confine(String location, Confinement confinement) {
        ServerUrl.parse(location).confine();
    }

    @Override
    public Connection connect(String location, Purpose purpose) throws SQLException {
        return prepare(
                MySqlConnections.open(location),
                purpose,
                "SET time_zone = '+00:00', net_write_timeout = 86400, lock_wait_timeout = 1800",
                purpose == Purpose.READ
                        ? "SET SESSION TRANSACTION READ ONLY"
                        : "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO'");
    }

    @Override
    public String identity(Connection connection) throws SQLException {
        return Sql.texts(connection, "SELECT concat_ws(' ', @@hostname, @@port, @@datadir, database())")
                .get(0);
    }

    // A plain close would first read the rest of a result.
    @Override
    public void hangUp(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }

    @Override
    public Limits limits() {
        return LIMITS;
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String legal(String name) {
        return super.legal(name.replaceAll("[^\\x{1}-\\x{ffff}]|\\s\\z", "_"));
    }

    @Override
    public String quotedText() {
        return "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|(?:--\\s|#)[^\\n]*+|/\\*.*?\\*/";
    }

    @Override
    public SqlType typeFor(ValueType type) {
        String digits = "(" + type.scale() + ")";
        if (type.kind().isTemporal() && type.scale() > MICROS) {
            return TEXT;
        }
        return switch (type.kind()) {
            case BOOLEAN -> SqlType.of("BOOLEAN", Family.BOOLEAN);
            case INT -> SqlType.integer("INT", 32);
            case LONG -> SqlType.integer("BIGINT", 64);
            case FLOAT -> SqlType.of("FLOAT", Family.REAL);
            case DOUBLE -> SqlType.of("DOUBLE", Family.DOUBLE);
            case BYTES, FIXED -> SqlType.of("LONGBLOB", Family.BINARY);
            case UUID_FIXED -> SqlType.of("CHAR(36)", Family.TEXT);
            case DECIMAL ->
                type.precision() > MOST_DIGITS || type.scale() > MOST_PLACES
                        ? TEXT
                        : SqlType.decimal(
                                "DECIMAL(" + type.precision() + "," + type.scale() + ")",
                                type.precision(),
                                type.scale());
            case DATE -> JdbcTypes.inCalendar(SqlType.of("DATE", Family.DATE));
            case TIME -> SqlType.time("TIME" + digits, Family.TIME, type.scale());
            // A TIMESTAMP column holds only 1970 to 2038, so an instant is a DATETIME in UTC.
            case TIMESTAMP -> JdbcTypes.inCalendar(SqlType.time("DATETIME" + digits, Family.INSTANT, type.scale()));
            case LOCAL_TIMESTAMP ->
                JdbcTypes.inCalendar(SqlType.time("DATETIME" + digits, Family.LOCAL_TIMESTAMP, type.scale()));
            default -> TEXT;
        };
    }

    @Override
    public SqlType typeFor(ValueType type, SqlType existing, boolean created) {
        return created && type.kind() == Kind.TIMESTAMP && existing.family() == Family.LOCAL_TIMESTAMP
                ? existing.as(Family.INSTANT)
                : existing;
    }

    @Override
    protected SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
        SqlType type = super.typeOf(columns, column);
        String name = type.sql();
        int scale = columns.getScale(column);
        return switch (name) {
            case "INTEGER UNSIGNED" -> SqlType.integer(name, 64).within(0, 0xffffffffL);
            case "BIGINT UNSIGNED" -> SqlType.decimal(name, 20, 0);
            case "BINARY" -> type.within(columns.getPrecision(column), columns.getPrecision(column));
            case "YEAR" -> SqlType.integer(name, 32).within(1901, 2155);
            case "BIT" -> SqlType.of(name, columns.getPrecision(column) == 1 ? Family.BOOLEAN : Family.BINARY);
            case "TIMESTAMP" -> type.as(Family.INSTANT);
            case "JSON" -> SqlType.of(name, Family.JSON);
            case "FLOAT", "DOUBLE", "FLOAT UNSIGNED", "DOUBLE UNSIGNED" ->
                scale > MOST_PLACES
                        ? type
                        : SqlType.decimal(name, MOST_DIGITS, scale).as(type.family());
            default -> type;
        };
    }

    @Override
    public @Nullable Check check(SqlType type) {
        if (type.sql().equals("CHAR")) {
            return (values, row) -> {
                String text = ((BytesVector) values).getString(row);
                if (text.endsWith(" ")) {
                    throw new ValueException(
                            text, "would lose its trailing spaces in a CHAR column", "Trim it, or use VARCHAR.");
                }
            };
        }
        // The server answers a larger packet by hanging up.
        if (Set.of(Family.TEXT, Family.BINARY, Family.JSON).contains(type.family())) {
            return (values, row) -> {
                int length = ((BytesVector) values).length(row);
                if (length > largestPacket - PACKET_OVERHEAD) {
                    throw new ValueException(
                            null,
                            "the value has " + length + " bytes, and the server takes " + largestPacket
                                    + " in a statement",
                            "Raise its max_allowed_packet.");
                }
            };
        }
        Check usual = super.check(type);
        // FLOAT(M,D) and DOUBLE(M,D) round to D places.
        return usual == null || type.precision() == 0
                ? usual
                : (values, row) -> {
                    usual.on(values, row);
                    Decimals.rescale(
                            FloatText.toDecimal(((DoubleVector) values).get(row), type.family() == Family.REAL),
                            type.precision(),
                            type.scale());
                };
    }

    @Override
    public Parameter parameter(SqlType type) {
        return super.parameter(type.family() == Family.INSTANT ? type.as(Family.LOCAL_TIMESTAMP) : type);
    }

    @Override
    protected CursorRows.Getter getter(SqlType type) {
        return switch (type.family()) {
            // A BOOLEAN is a TINYINT, which may hold more than 0 and 1.
            case BOOLEAN -> super.getter(type.as(Family.INTEGER));
            // As a LocalTime the driver would wrap a span beyond a day, and as text it drops zeros from the fraction.
            case TIME ->
                (rows, column) -> {
                    Duration span = rows.getObject(column, Duration.class);
                    return span == null || span.isNegative() || span.toDays() > 0
                            ? span
                            : LocalTime.MIDNIGHT.plus(span);
                };
            case DATE, LOCAL_TIMESTAMP -> calendarGetter(super.getter(type), "");
            case INSTANT -> calendarGetter(super.getter(type.as(Family.LOCAL_TIMESTAMP)), "Z");
            default -> super.getter(type);
        };
    }

    /** The driver gives null or fails for a date with zeros in it. This gives text that is then refused. */
    private static CursorRows.Getter calendarGetter(CursorRows.Getter usual, String zone) {
        return (rows, column) -> {
            try {
                Object value = usual.get(rows, column);
                return value == null ? rows.getString(column) : value + zone;
            } catch (SQLDataException | DateTimeException e) {
                return "a date with a month or day of zero";
            }
        };
    }

    @Override
    public String create(TableSpec table) {
        return "CREATE TABLE " + definition(table);
    }

    // MySQL cannot name a temporary table twice in one query, which an upsert does.
    @Override
    public Optional<String> createTemporary(TableSpec table) {
        return mariadb ? Optional.of("CREATE TEMPORARY TABLE " + definition(table)) : Optional.empty();
    }

    // The collation makes text equal only to the very same text.
    private String definition(TableSpec table) {
        List<TableSpec.Key> exact = new ArrayList<>();
        List<String> indexes = new ArrayList<>();
        for (TableSpec.Key key : table.keys()) {
            if (key.strength() == TableSpec.Strength.NONE
                    || key.columns().stream().anyMatch(MySqlDialect::isLong)) {
                indexes.add("INDEX " + columnsOf(key));
            } else {
                exact.add(key);
            }
        }
        indexes.addAll(0, constraints(new TableSpec(table.name(), table.columns(), exact, table.parent())));
        return body(table, indexes) + " ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE "
                + (mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }

    @Override
    protected String columnsOf(TableSpec.Key key) {
        return "("
                + Sql.join(
                        key.columns(),
                        column -> quote(column.name()) + (isLong(column) ? "(" + INDEXED_PREFIX + ")" : ""))
                + ")";
    }

    /** Whether an index can hold only the start of the column's values. */
    private static boolean isLong(SqlColumn column) {
        return column.type().sql().endsWith("TEXT") || column.type().sql().endsWith("BLOB");
    }

    @Override
    public List<String> complete(TableSpec table) {
        return List.of();
    }

    @Override
    public String dropIndex(TableName table, TableSpec.Key key) {
        return "DROP INDEX " + quote(indexName(table, key)) + " ON " + quote(table);
    }

    @Override
    public Optional<StagingSql> staging() {
        return Optional.of(new MySqlStaging(this));
    }

    @Override
    public boolean rollsBackDefinitions() {
        return false;
    }

    @Override
    public void commit(Connection connection, Map<TableName, TableName> renames) throws SQLException {
        if (renames.isEmpty()) {
            connection.commit();
        } else {
            // RENAME commits first, so a client that dies cannot come between the two.
            Sql.run(
                    connection,
                    "RENAME TABLE "
                            + Sql.join(
                                    renames.entrySet(),
                                    rename -> quote(rename.getKey()) + " TO " + quote(rename.getValue())));
        }
    }

    @Override
    public void checkWritable(Connection connection, TableName table) throws SQLException {
        for (String engine : Sql.texts(
                connection,
                "SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine"
                        + " WHERE t.table_schema = ? AND t.table_name = ? AND e.transactions <> 'YES'",
                table.namespace(),
                table.name())) {
            throw new DataException(
                    "Table " + table + " uses " + engine + ", which cannot undo a failed load. Convert it to InnoDB.");
        }
    }

    @Override
    public boolean tryLock(Connection connection, long name) throws SQLException {
        return Sql.list(connection, "SELECT get_lock(?, 0)", row -> row.getBoolean(1), "avroflow " + name)
                .get(0);
    }

    @Override
    public boolean isCausedByRow(SQLException failure) {
        return super.isCausedByRow(failure) || ROW_ERRORS.contains(failure.getErrorCode());
    }

    @Override
    public Loader loader(Connection connection, TableName table, List<SqlColumn> columns, int keys) {
        return new InsertLoader(this, connection, "INSERT INTO", table, columns, keys, VALUES_PER_STATEMENT);
    }
}
