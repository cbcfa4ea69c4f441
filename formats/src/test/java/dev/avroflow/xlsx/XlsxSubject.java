package dev.avroflow.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.avroflow.config.Options;
import dev.avroflow.engine.preview.Trial;
import dev.avroflow.fuzz.Agreement;
import dev.avroflow.fuzz.Mutator;
import dev.avroflow.fuzz.Rows;
import dev.avroflow.fuzz.Subject;
import dev.avroflow.fuzz.Vocabulary;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.xssf.usermodel.XSSFCell;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** A workbook changed as stored, or in the XML of one of its parts. Apache POI, being slow, judges one in four. */
public final class XlsxSubject implements Subject {
    private static final String SHEET = "xl/worksheets/sheet1.xml";
    private static final Options EVERY_CELL =
            Options.NONE.with("no-header", true).with("merged-cells", "first");

    private final byte[] seed;
    private final Map<String, String> parts = new TreeMap<>();
    private final Vocabulary vocabulary;

    public XlsxSubject(Path folder) throws IOException {
        // Apache POI would log each input that it refuses.
        System.setProperty("org.apache.logging.log4j.simplelog.level", "OFF");
        try (Book book = new Book(folder)) {
            var sheet = book.sheet("Sales");
            book.row(sheet, 1, "id", "name", "day", "total");
            book.row(sheet, 2, 1, "Zoë", new Book.Formatted(45_000, "yyyy-mm-dd"), new Book.Formula("A2*1.5"));
            book.row(sheet, 3, 2, "Ada", new Book.Formatted(45_000.5, "m/d/yy h:mm"), true);
            book.merge(sheet, "B4:C4");
            book.calculate();
            seed = Files.readAllBytes(book.save());
        }
        try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(seed))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                parts.put(entry.getName(), new String(in.readAllBytes(), UTF_8));
            }
        }
        vocabulary = new Vocabulary(Stream.concat(
                        parts.values().stream(),
                        Stream.of(
                                "\"inlineStr\" \"e\" \"d\" \"str\" \"XFD1048576\" \"A2:A3\" \"[h]:mm\" \"_xD800_\" is t"))
                .toList());
    }

    byte[] seed() {
        return seed.clone();
    }

    @Override
    public int trials() {
        return 200;
    }

    @Override
    public Trial next(Mutator mutator) throws IOException {
        byte[] changed = mutator.oneIn(6) ? mutator.bytes(seed) : withPartChanged(mutator);
        if (mutator.oneIn(4)) {
            return new Trial(changed, XlsxSubject::compare);
        }
        return new Trial(changed, input -> {
            Rows.readAlone("xlsx", input, mutator.oneIn(2) ? Options.NONE : Options.NONE.with("merged-cells", "repeat"))
                    .json();
            return Outcome.READ;
        });
    }

    private byte[] withPartChanged(Mutator mutator) throws IOException {
        String chosen = mutator.oneIn(3)
                ? mutator.pick(parts.keySet().stream()
                        .filter(name -> name.startsWith("xl") || name.startsWith("_"))
                        .toList())
                : SHEET;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(0);
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(
                        part.getKey().equals(chosen)
                                ? mutator.file(part.getValue(), vocabulary)
                                : part.getValue().getBytes(UTF_8));
            }
        }
        return out.toByteArray();
    }

    private static Outcome compare(byte[] input) throws IOException {
        List<JsonNode> ours = Agreement.of(Rows.readAlone("xlsx", input, EVERY_CELL)).stream()
                .flatMap(JsonNode::valueStream)
                .filter(cell -> !cell.isNull() && !cell.asText().isBlank())
                .toList();
        Optional<List<Object>> theirs = Rows.attempt(() -> cells(input));
        theirs.ifPresent(cells -> {
            assertThat(ours).hasSameSizeAs(cells);
            for (int i = 0; i < cells.size(); i++) {
                if (cells.get(i) instanceof Double number) {
                    assertThat(ours.get(i).asDouble()).isEqualTo(number.doubleValue());
                } else {
                    Agreement.checkCell(ours.get(i), cells.get(i).toString());
                }
            }
        });
        return theirs.isPresent() ? Outcome.CONFIRMED : Outcome.READ;
    }

    private static List<Object> cells(byte[] input) throws IOException {
        List<Object> values = new ArrayList<>();
        try (XSSFWorkbook book = new XSSFWorkbook(new ByteArrayInputStream(input))) {
            for (Row row : book.getSheetAt(0)) {
                row.forEach(cell -> values.add(valueOf(cell)));
            }
        }
        values.removeIf(value -> value.toString().isBlank());
        return values;
    }

    private static Object timeOf(Cell cell) {
        LocalDateTime time = cell.getLocalDateTimeCellValue();
        return time.getYear() < 1900 ? time.toLocalTime() : time;
    }

    private static Object valueOf(Cell cell) {
        return switch (cell.getCellType() == CellType.FORMULA
                ? cell.getCachedFormulaResultType()
                : cell.getCellType()) {
            case NUMERIC -> DateUtil.isCellDateFormatted(cell) ? timeOf(cell) : cell.getNumericCellValue();
            // Apache POI takes the word true for false.
            case BOOLEAN -> cell.getBooleanCellValue() || "true".equals(((XSSFCell) cell).getRawValue());
            default -> cell.getStringCellValue();
        };
    }
}
