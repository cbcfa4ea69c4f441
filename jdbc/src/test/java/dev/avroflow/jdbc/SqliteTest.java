package dev.avroflow.jdbc;

import static dev.avroflow.testing.Apache.row;
import static dev.avroflow.testing.Runs.at;
import static dev.avroflow.testing.Runs.copy;
import static dev.avroflow.testing.Runs.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.DataException;
import dev.avroflow.schema.ValueType;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class SqliteTest extends DialectContract {
    @Override
    String newDatabase() {
        return "jdbc:sqlite:" + folder.resolve("test.db") + "?synchronous=off";
    }

    @Override
    String cannotHold() {
        return "would lose its sign";
    }

    @Test
    void aFailedRunLeavesNoNewFile() throws Exception {
        Path target = folder.resolve("new/shop ?#%.sqlite");
        assertThatThrownBy(() -> copy(avro(row("x: 'double'"), "{'x': 1.0}", "{'x': -0.0}"), target))
                .hasMessageContaining("record 2, field x: '-0.0'");
        assertThat(target.getParent()).doesNotExist();
        assertThatThrownBy(() -> lines(target)).hasMessageEndingWith("no such file or folder");
        copy(Project.ORDERS, target);
        assertThat(target.getParent().toFile().list()).containsExactly("shop ?#%.sqlite");
        assertThat(lines(target)).isEqualTo(lines(Project.ORDERS));
    }

    @Test
    void aFileThatIsNoDatabaseIsLeftAlone() throws Exception {
        Path other = Files.writeString(folder.resolve("notes.db"), "These are notes, and not a database.");
        assertThatThrownBy(() -> copy(Project.ORDERS, at(other, "mode", "replace")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("not a database");
        assertThat(other).hasContent("These are notes, and not a database.");
    }

    @Test
    void decimalsAreTextAndTimesSortAsText() throws Exception {
        Schema schema = row(
                "d: {'type': 'bytes', 'logicalType': 'decimal', 'precision': 38, 'scale': 10}",
                "at: {'type': 'long', 'logicalType': 'timestamp-micros'}",
                "x: 'double'");
        copy(
                json(
                        schema,
                        "{'d': 1, 'at': '2026-01-01T00:00:00.5Z', 'x': 'NaN'}",
                        "{'d': 12345678901234567890.1234567890, 'at': '2026-01-01T00:00:00Z', 'x': 'Infinity'}"),
                table("t"));
        assertThat(rows("SELECT typeof(d), d, at, date(at) FROM t ORDER BY at"))
                .containsExactly(
                        "text|12345678901234567890.1234567890|2026-01-01T00:00:00.000000Z|2026-01-01",
                        "text|1.0000000000|2026-01-01T00:00:00.500000Z|2026-01-01");
        assertThat(query("SELECT * FROM t", Map.of())).isEqualTo(lines(db()));
        assertThat(Runs.schemaOf(db("query", "SELECT * FROM t")).getFields().stream()
                        .map(field -> ValueType.of(field.schema()).name()))
                .containsExactly("decimal(38,10)", "timestamp-micros", "double");
    }

    @Test
    void openTypesAreSettledByTheirValues() throws Exception {
        sql(
                "CREATE TABLE t (a NUMERIC, b DATETIME, c DATETIME, d, e BLOB, f BOOLEAN)",
                "INSERT INTO t VALUES (3.14159, '2026-01-02 03:04:05', 1767323045, 1, x'01', 1), (9007199254740993, NULL, NULL, 'x', NULL, 2)");
        assertThat(lines(db()))
                .containsExactly(
                        "{'a':3.14159,'b':'2026-01-02T03:04:05','c':1767323045,'d':'1','e':'AQ==','f':1}",
                        "{'a':9007199254740993.00000,'b':null,'c':null,'d':'x','e':null,'f':2}");
    }

    @Test
    void aValueThatBreaksItsColumnsTypeIsRefused() throws Exception {
        sql(
                "CREATE TABLE t (n INTEGER, s TEXT)",
                "INSERT INTO t VALUES ('many', 'a'), (1.5, 'b'), (1, CAST(x'ff' AS TEXT)), (2, char(65533))");
        Path rejects = newFile("jsonl");
        assertThat(copy(db(), newFile("avro"), rejects).written()).isEqualTo(1);
        assertThat(Files.readString(rejects)).contains("'many'", "'1.5'", "UTF-8");
    }

    @Test
    void affinityAndConflictClausesChangeNothingUnseen() throws Exception {
        sql("CREATE TABLE t (code STRING UNIQUE ON CONFLICT IGNORE, amount DECIMAL(38,10))");
        Schema schema = row(
                "code: 'string'", "amount: {'type': 'bytes', 'logicalType': 'decimal', 'precision': 38, 'scale': 10}");
        Path rejects = newFile("jsonl");
        copy(
                json(
                        schema,
                        "{'code': '007', 'amount': 1}",
                        "{'code': 'a', 'amount': 12345678901234567890.1234567890}",
                        "{'code': 'b', 'amount': 0.1}",
                        "{'code': 'b', 'amount': 2}"),
                table("t", "mode", "append"),
                rejects);
        assertThat(rows("SELECT * FROM t")).containsExactly("b|0.1");
        assertThat(Files.readString(rejects)).contains("would become a number", "would be rounded", "UNIQUE");
    }
}
