package dev.avroflow.xlsx;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** A workbook that Apache POI writes. */
record Book(XSSFWorkbook poi, Path folder) implements Closeable {
    record Formatted(double number, String format) {}

    record Formula(String text) {}

    Book(Path folder) {
        this(new XSSFWorkbook(), folder);
    }

    Sheet sheet(String name) {
        return poi.createSheet(name);
    }

    /** Fills the row that has the number, counted from 1. */
    void row(Sheet sheet, int number, Object... values) {
        Row row = sheet.createRow(number - 1);
        for (int column = 0; column < values.length; column++) {
            Cell cell = row.createCell(column);
            Object value = values[column];
            if (value instanceof Formatted formatted) {
                CellStyle style = poi.createCellStyle();
                style.setDataFormat(poi.createDataFormat().getFormat(formatted.format()));
                cell.setCellStyle(style);
                cell.setCellValue(formatted.number());
            } else if (value instanceof Formula formula) {
                cell.setCellFormula(formula.text());
            } else if (value instanceof Number amount) {
                cell.setCellValue(amount.doubleValue());
            } else if (value instanceof Boolean truth) {
                cell.setCellValue(truth);
            } else {
                cell.setCellValue((String) value);
            }
        }
    }

    void merge(Sheet sheet, String range) {
        sheet.addMergedRegion(CellRangeAddress.valueOf(range));
    }

    void calculate() {
        poi.getCreationHelper().createFormulaEvaluator().evaluateAll();
    }

    Path save() throws IOException {
        Path file = folder.resolve("book.xlsx");
        try (OutputStream out = Files.newOutputStream(file)) {
            poi.write(out);
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        poi.close();
    }
}
