package dev.avroflow.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.jdbc.testing.Servers;
import dev.avroflow.schema.ValueType;
import dev.avroflow.step.keyed.Pipelines;
import dev.avroflow.testing.Apache;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random sorts, distincts, aggregates and joins give PostgreSQL's rows, in memory and after spilling. */
class KeyedStepsTest {
    private static final List<String> COLUMNS = List.of("i", "l", "d", "m", "w", "t", "b");
    private static final List<String> NUMBERS = List.of("i", "d", "m", "w");
    private static final Schema SCHEMA = Apache.row(
            "id: 'int'",
            "i: ['null', 'int']",
            "l: ['null', 'long']",
            "d: ['null', 'double']",
            "m: ['null', {'type': 'bytes', 'logicalType': 'decimal', 'precision': 12, 'scale': 2}]",
            "w: ['null', {'type': 'bytes', 'logicalType': 'decimal', 'precision': 30, 'scale': 4}]",
            "t: ['null', 'string']",
            "b: ['null', 'boolean']");

    @TempDir
    static Path folder;

    private static Connection postgres;
    private static Path rows;
    private static Path side;

    @BeforeAll
    static void load() throws SQLException, IOException {
        postgres = DriverManager.getConnection(Servers.postgres().newDatabase());
        rows = load("own", 500, new Random(1));
        side = load("side", 60, new Random(2));
    }

    @AfterAll
    static void disconnect() throws SQLException {
        if (postgres != null) {
            postgres.close();
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void sorts(int seed) throws SQLException, IOException {
        Random random = randomFor(seed);
        String keys = some(random, 1).stream()
                .map(column -> column
                        + any(random, List.of("", " asc", " desc"))
                        + any(random, List.of("", " nulls first", " nulls last")))
                .collect(Collectors.joining(", "));

        agree("sort: '" + keys + "'", "select * from own order by " + keys + ", id");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void dropsDuplicates(int seed) throws SQLException, IOException {
        String keys = String.join(", ", some(randomFor(seed), 1));

        agree(
                "distinct: [" + keys + "]",
                "select * from (select distinct on (" + keys + ") * from own order by " + keys + ", id) x order by id");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aggregates(int seed) throws SQLException, IOException {
        Random random = randomFor(seed);
        List<String> keys = some(random, 0);
        List<String> calls = new ArrayList<>(
                List.of("count(*)", "bool_and(b)", "bool_or(b)", "avg(l)", "max(i) - min(i) + count(t)"));
        for (String function :
                List.of("sum(", "avg(", "sum(distinct ", "stddev(", "stddev_pop(", "variance(", "var_pop(")) {
            calls.add(function + any(random, NUMBERS) + ")");
        }
        for (String function : List.of("count(", "count(distinct ", "count(distinct ", "min(", "max(")) {
            calls.add(function + any(random, COLUMNS.subList(0, 6)) + ")");
        }
        calls.addAll(List.of(
                "string_agg(t, t || '-' #)", "string_agg(distinct t, ',')", "array_agg(i #)", "array_agg(distinct l)"));
        String values = IntStream.range(0, calls.size())
                .mapToObj(i -> calls.get(i) + " as v" + i)
                .collect(Collectors.joining(", "));
        String by = String.join(", ", keys);

        agree(
                "aggregate: {by: [" + by + "], values: \"" + values.replace("#", "") + "\"}",
                "select " + (keys.isEmpty() ? "" : by + ", ") + values.replace("#", "order by id") + " from own"
                        + (keys.isEmpty() ? "" : " group by " + by + " order by " + by));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void joins(int seed) throws SQLException, IOException {
        Random random = randomFor(seed);
        String type = any(random, List.of("inner", "left"));
        List<String> pairs = Stream.generate(() -> any(
                        random,
                        List.of(
                                "i = i", "i = l", "l = l", "d = d", "d = i", "m = w", "i = m", "w = w", "t = t",
                                "b = b")))
                .limit(random.nextInt(1, 3))
                .toList();

        agree(
                "join: {from: '" + side + "', type: " + type + ", prefix: s_, on: " + String.join(" and ", pairs) + "}",
                "select * from own " + type + " join side on "
                        + pairs.stream()
                                .map(pair -> "own." + pair.replace("= ", "= side."))
                                .collect(Collectors.joining(" and "))
                        + " order by own.id, side.id");
    }

    private static void agree(String step, String query) throws SQLException, IOException {
        List<Object> records = Apache.read(Pipelines.avro(Pipelines.of(rows, "- " + step), folder));
        try (Statement statement = postgres.createStatement();
                ResultSet expected = statement.executeQuery(query)) {
            for (Object record : records) {
                GenericRecord row = (GenericRecord) record;
                assertThat(expected.next()).as(query).isTrue();
                for (Schema.Field field : row.getSchema().getFields()) {
                    Object theirs = expected.getObject(field.pos() + 1);
                    if (!same(ValueType.of(field.schema()), row.get(field.pos()), theirs)) {
                        throw new AssertionError(
                                field.name() + " is " + theirs + " in " + query + ", but the row is " + row);
                    }
                }
            }
            assertThat(expected.next()).as(query).isFalse();
        }
    }

    /** PostgreSQL rounds floating results at every step, and gives an average more places. */
    private static boolean same(ValueType type, Object ours, Object theirs) throws SQLException {
        if (ours == null || theirs == null) {
            return ours == null && theirs == null;
        }
        if (ours instanceof Double value) {
            double other = ((Number) theirs).doubleValue();
            return value.equals(other) || Math.abs(value - other) <= 1e-9 * Math.max(1, Math.abs(value));
        }
        if (ours instanceof ByteBuffer digits) {
            BigDecimal other = (BigDecimal) theirs;
            int places = Math.min(type.scale(), other.scale());
            BigDecimal value = new Conversions.DecimalConversion()
                    .fromBytes(digits, type.value(), type.value().getLogicalType());
            return value.setScale(places, RoundingMode.HALF_UP).compareTo(other.setScale(places, RoundingMode.HALF_UP))
                    == 0;
        }
        return ours.toString()
                .equals(
                        theirs instanceof java.sql.Array array
                                ? Arrays.toString((Object[]) array.getArray())
                                : theirs.toString());
    }

    private static Path load(String table, int count, Random random) throws SQLException, IOException {
        try (Statement statement = postgres.createStatement()) {
            statement.execute(
                    "create table " + table
                            + " (id int, i int, l bigint, d float8, m numeric(12,2), w numeric(30,4), t text collate \"C\", b boolean)");
        }
        List<GenericRecord> records = new ArrayList<>();
        try (PreparedStatement insert =
                postgres.prepareStatement("insert into " + table + " values (?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (int id = 0; id < count; id++) {
                Object[] values = randomRow(id, random);
                for (int i = 0; i < values.length; i++) {
                    insert.setObject(i + 1, values[i]);
                    values[i] = values[i] instanceof BigDecimal decimal
                            ? ByteBuffer.wrap(decimal.unscaledValue().toByteArray())
                            : values[i];
                }
                insert.addBatch();
                records.add(Apache.record(SCHEMA, values));
            }
            insert.executeBatch();
        }
        return Apache.write(folder.resolve(table + ".avro"), SCHEMA, records, "null", 1_000);
    }

    private static Object[] randomRow(int id, Random random) {
        Object[] values = {
            id,
            random.nextInt(-3, 6),
            any(random, List.of(0L, -1L, 2L, 255L, 256L, -257L, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong())),
            random.nextInt(12) == 0
                    ? any(random, List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY))
                    : any(random, List.of(0.0, -0.0, 1.0, -2.0, 0.1, random.nextGaussian())),
            BigDecimal.valueOf(any(random, List.of(0, 100, -200, 50, random.nextInt())), 2),
            new BigDecimal(
                    any(
                            random,
                            List.of(
                                    BigInteger.valueOf(5_000L * random.nextInt(-4, 4)),
                                    new BigInteger(random.nextInt(60, 96), random)
                                            .multiply(BigInteger.valueOf(random.nextInt(-1, 2))))),
                    4),
            any(random, List.of("", "a", "a ", "B", "\u0001", "é", "\uFF21", "😀", "eight by", "eight bytes and more"))
                    + any(random, List.of("", "", "z")),
            random.nextBoolean()
        };
        for (int i = 1; i < values.length; i++) {
            values[i] = random.nextInt(8) == 0 ? null : values[i];
        }
        return values;
    }

    private static List<String> some(Random random, int least) {
        List<String> columns = new ArrayList<>(COLUMNS);
        Collections.shuffle(columns, random);
        return columns.subList(0, random.nextInt(least, 4));
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** The first numbers of a plain Random are alike for neighbouring seeds. */
    private static Random randomFor(int seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }
}
