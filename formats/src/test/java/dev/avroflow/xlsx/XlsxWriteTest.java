package dev.avroflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XlsxWriteTest {
    @TempDir
    Path folder;

    @Test
    void textStaysTextWhateverItHolds() throws IOException {
        List<String> texts = List.of(
                "=1+1",
                "+1",
                "-1",
                "@SUM(A1)",
                "0042",
                " padded ",
                "",
                "<a href=\"x\">&amp;",
                "a\r\nb\tc",
                "\0\1\2\u001f\uffff",
                "_x0041_",
                "_x0041\1",
                "_x005F_x0041_",
                "😀");

        assertThat(cells("'string'", texts))
                .isEqualTo(texts.stream().map(text -> "text " + text).toList());
        assertThat(Runs.text(folder.resolve("out.xlsx"), "jsonl"))
                .isEqualTo(Runs.text(folder.resolve("in.avro"), "jsonl"));
    }

    @Test
    void numbersAreTextOnlyWhereACellWouldChangeThem() throws IOException {
        assertThat(cells("'long'", List.of(-999_999_999_999_999L, 1_234_567_890_123_456_789L, Long.MIN_VALUE)))
                .containsExactly("-9.99999999999999E14", "text 1234567890123456789", "text -9223372036854775808");
        assertThat(cells("'double'", List.of(0.1 + 0.2, 1e300, Double.NaN, -0.0, Double.NEGATIVE_INFINITY)))
                .containsExactly("0.30000000000000004", "1.0E300", "text NaN", "text -0.0", "text -Infinity");
        assertThat(cells(
                        "{'type': 'bytes', 'logicalType': 'decimal', 'precision': 20, 'scale': 2}",
                        Stream.of(1250, 1_234_567_890_123_456L)
                                .map(digits -> ByteBuffer.wrap(new BigInteger(digits.toString()).toByteArray()))
                                .toList()))
                .containsExactly("12.5", "text 12345678901234.56");
        assertThat(cells("['boolean', 'int', 'string']", List.of(true, 7, "7")))
                .containsExactly("true", "7.0", "text 7");
    }

    @Test
    void timesAreTextOnlyWhereACellWouldChangeThem() throws IOException {
        assertThat(cells(
                        "{'type': 'int', 'logicalType': 'date'}",
                        Stream.of("1900-03-01", "9999-12-31", "1900-02-28", "0001-01-01")
                                .map(day -> (int) LocalDate.parse(day).toEpochDay())
                                .toList()))
                .containsExactly("1900-03-01T00:00", "9999-12-31T00:00", "text 1900-02-28", "text 0001-01-01");
        assertThat(cells(
                        "{'type': 'long', 'logicalType': 'timestamp-micros'}",
                        List.of(-1000L, 1_700_000_000_000_000L, 1L)))
                .containsExactly("1969-12-31T23:59:59.999", "2023-11-14T22:13:20", "text 1970-01-01T00:00:00.000001Z");
        assertThat(cells("{'type': 'int', 'logicalType': 'time-millis'}", List.of(45_296_789)))
                .singleElement()
                .asString()
                .endsWith("T12:34:56.789");
    }

    @Test
    void flattensRecordsAndReadsThemBack() throws IOException {
        Path file = folder.resolve("orders.xlsx");
        Runs.copy(Project.ORDERS, Runs.at(file, "sheet", "R&D \"1\""));

        try (XSSFWorkbook book = new XSSFWorkbook(Files.newInputStream(file))) {
            assertThat(book.getSheet("R&D \"1\"").getRow(0).cellIterator())
                    .toIterable()
                    .map(Cell::getStringCellValue)
                    .containsSubsequence("id", "customer.name", "items");
        }
        assertThat(Runs.lines(Runs.at(file, "schema", Apache.schemaOf(Project.ORDERS))))
                .isEqualTo(Runs.lines(Project.ORDERS));
    }

    @Test
    void refusesWhatASheetCannotHold() throws IOException {
        Path out = folder.resolve("out.xlsx");
        Path tall = Apache.write(folder.resolve("tall.avro"), Schemas.NULL, Collections.nCopies(1 << 20, null));
        Path wide = Apache.write(
                folder.resolve("wide.avro"),
                Apache.row(IntStream.rangeClosed(0, 1 << 14)
                        .mapToObj(i -> "c" + i + ": 'int'")
                        .toArray(String[]::new)),
                List.of());

        assertThatThrownBy(() -> Runs.copy(tall, out))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("1048576 rows");
        assertThatThrownBy(() -> Runs.copy(wide, out))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("16385 columns");
        assertThatThrownBy(() -> cells("'string'", List.of("é".repeat(32_767), "😀".repeat(16_384))))
                .hasMessageContaining("record 2, field v")
                .hasMessageContaining("has 32768 characters");
        assertThatThrownBy(() -> Runs.copy(tall, Runs.at(out, "sheet", "a/b"))).isInstanceOf(UsageException.class);
        assertThat(out).doesNotExist();
    }

    /** What Apache POI finds in the cells of a column of that type. */
    private List<String> cells(String type, List<?> values) throws IOException {
        Schema schema = Apache.row("v: " + type);
        Path file = folder.resolve("out.xlsx");
        Runs.copy(
                Apache.write(
                        folder.resolve("in.avro"),
                        schema,
                        values.stream()
                                .map(value -> Apache.record(schema, value))
                                .toList()),
                Runs.at(file, "mode", "replace"));
        try (XSSFWorkbook book = new XSSFWorkbook(Files.newInputStream(file))) {
            Sheet sheet = book.getSheetAt(0);
            return IntStream.rangeClosed(1, sheet.getLastRowNum())
                    .mapToObj(row -> describe(sheet.getRow(row).getCell(0)))
                    .toList();
        }
    }

    private static String describe(Cell cell) {
        if (cell.getCellType() == CellType.NUMERIC) {
            return DateUtil.isCellDateFormatted(cell)
                    ? cell.getLocalDateTimeCellValue().toString()
                    : Double.toString(cell.getNumericCellValue());
        }
        return cell.getCellType() == CellType.STRING
                ? "text " + cell.getStringCellValue()
                : Boolean.toString(cell.getBooleanCellValue());
    }
}
