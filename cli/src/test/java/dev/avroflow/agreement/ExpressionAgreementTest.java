package dev.avroflow.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.jdbc.testing.Servers;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Runs;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random expressions give PostgreSQL's values, and fail for the rows for which they fail there. */
class ExpressionAgreementTest {
    private static final int EXPRESSIONS = Integer.getInteger("expressions", 300);
    private static final int ROWS = 40;
    private static final String FAILED = "failed";

    private record Column(String name, String postgres, String avro, List<String> values) {
        Column(String name, String postgres, String avro, String values) {
            this(name, postgres, avro, List.of(values.split(",", -1)));
        }
    }

    private static final List<Column> COLUMNS = List.of(
            new Column("i1", "int", "int", "0,1,-1,7,46341,2147483647,-2147483648,-90"),
            new Column("i2", "int", "int", "0,1,2,3,5,-1,-2"),
            new Column("l1", "bigint", "long", "0,-1,12,9000000000,9223372036854775807,-9223372036854775808"),
            new Column("n1", "numeric(12,2)", "decimal(12,2)", "0,1.5,-0.25,2.55,9999999999.99,-14.95,3"),
            new Column("n2", "numeric(18,4)", "decimal(18,4)", "0,0.0001,-7,1.5,99999999999999.9999,0.05"),
            new Column(
                    "n3",
                    "numeric(30,6)",
                    "decimal(30,6)",
                    "3,-0.5,9223372036854.775807,-9223372036854.775808,123456789012345678901234.5"),
            new Column("f1", "float8", "double", "0,0.5,-2.25,0.1,1e10,3"),
            new Column(
                    "s1",
                    "text collate \"C.utf8\"",
                    "string",
                    ",a,ab,ab ab, a b ,Ébène,a😀b,%b_,longer than eight bytes"),
            new Column("s2", "text collate \"C.utf8\"", "string", ",a,b,é,A,a%,_"),
            new Column("b1", "boolean", "boolean", "true,false"),
            new Column("d1", "date", "date", "2024-02-29,1999-12-31,1969-12-31,1582-10-10,2027-01-03"),
            new Column(
                    "t1",
                    "timestamptz",
                    "timestamp",
                    "2024-02-29T12:00:00.5Z,1969-12-31T23:59:59.999999Z,2026-01-31T23:00:00Z,2001-01-01T00:00:00Z"));

    @Test
    void agreesWithPostgres(@TempDir Path folder) throws Exception {
        try (Connection connection =
                        DriverManager.getConnection(Servers.postgres().newDatabase());
                Statement statement = connection.createStatement()) {
            Path table = load(connection, folder);
            statement.execute("""
                    set timezone = 'UTC';
                    create function attempt(expression text, wanted int) returns text language plpgsql as $$
                    declare result text;
                    begin
                      execute 'select to_json(' || expression || ')::text from t where id = $1' into result using wanted;
                      return coalesce(result, 'null');
                    exception when data_exception then return 'failed';
                    end $$""");
            RandomExpressions expressions = new RandomExpressions(4);
            List<String> all = new ArrayList<>();
            for (int i = 0; i < EXPRESSIONS; i++) {
                String expression = expressions.next();
                List<String> expected = theirs(connection, RandomExpressions.theirs(expression));
                assertThat(ours(table, RandomExpressions.ours(expression), folder))
                        .as(expression)
                        .isEqualTo(expected);
                all.addAll(expected);
            }
            assertThat(Collections.frequency(all, FAILED)).isBetween(1, all.size() / 5);
            assertThat(Collections.frequency(all, "null")).isBetween(1, all.size() / 2);
        }
    }

    /** Fills the table t, and returns an Avro file of the same rows. */
    private static Path load(Connection connection, Path folder) throws Exception {
        Random random = new Random(1);
        List<Schema.Field> fields = new ArrayList<>(List.of(Schemas.field("id", Schema.create(Schema.Type.INT))));
        Map<String, String> casts = new HashMap<>();
        StringJoiner definitions = new StringJoiner(", ", "create table t (id int, ", ")");
        for (Column column : COLUMNS) {
            fields.add(Schemas.field(column.name(), Schemas.nullable(Schema.create(Schema.Type.STRING))));
            casts.put(column.name(), "cast(" + column.name() + " as " + column.avro() + ")");
            definitions.add(column.name() + " " + column.postgres());
        }
        Schema schema = Schemas.record("Row", fields);
        List<Object> records = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.execute(definitions.toString());
            for (int id = 0; id < ROWS; id++) {
                List<Object> values = new ArrayList<>(List.of(id));
                COLUMNS.forEach(column -> values.add(
                        random.nextInt(8) == 0
                                ? null
                                : column.values()
                                        .get(random.nextInt(column.values().size()))));
                records.add(Apache.record(schema, values.toArray()));
                statement.execute(values.stream()
                        .map(value -> value == null ? "null" : "'" + value + "'")
                        .collect(Collectors.joining(", ", "insert into t values (", ")")));
            }
        }
        Path typed = folder.resolve("typed.avro");
        Runs.run(Runs.from(Apache.write(folder.resolve("text.avro"), schema, records))
                .withStep(Runs.step("set", casts))
                .withTarget(Runs.at(typed)));
        return typed;
    }

    private static List<String> theirs(Connection connection, String expression) throws SQLException {
        List<String> values = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement("select attempt(?, id) from t order by id")) {
            query.setString(1, expression);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    values.add(comparable(rows.getString(1)));
                }
            }
        }
        return values;
    }

    private static List<String> ours(Path table, String expression, Path folder) {
        PipelineSpec spec = Runs.from(table)
                .withStep(Runs.step("select", "id, " + expression + " as v"))
                .withRejects(Runs.at(folder.resolve("rejects.jsonl"), "mode", "replace"), Long.MAX_VALUE);
        List<String> values = new ArrayList<>(Collections.nCopies(ROWS, FAILED));
        Matcher line = Pattern.compile("\\{\"id\":(\\d+),\"v\":(.*)}").matcher(Runs.text(spec, "jsonl"));
        while (line.find()) {
            values.set(Integer.parseInt(line.group(1)), comparable(line.group(2)));
        }
        return values;
    }

    /** One spelling for each number and each instant. */
    private static String comparable(String json) {
        if (json.matches("-?\\d.*")) {
            return new BigDecimal(json).stripTrailingZeros().toPlainString();
        }
        return json.matches("\"[-\\d]{10}T[\\d:.]+(Z|\\+00:00)\"")
                ? OffsetDateTime.parse(json.replace("\"", "")).toString()
                : json;
    }
}
