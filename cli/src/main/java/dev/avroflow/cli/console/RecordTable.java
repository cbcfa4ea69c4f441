package dev.avroflow.cli.console;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Branches;
import dev.avroflow.batch.FieldActions;
import dev.avroflow.batch.Refusals;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.csv.FlatLayout;
import dev.avroflow.error.ValueException;
import dev.avroflow.json.write.JsonWriters;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.ScalarText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.avro.Schema;

/** Lays records out for people: in columns, or one below the other where the terminal is too narrow for that. */
public final class RecordTable {
    private static final int WIDEST_CELL = 48;
    private static final String NULL = "∅";

    private final List<String> header = new ArrayList<>();
    private final BitSet numeric = new BitSet();
    private final ValueAction<List<String>> cells;
    private final List<List<String>> rows = new ArrayList<>();

    public RecordTable(Schema record) {
        cells = plan(new FlatLayout(record).fields());
    }

    public void add(Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            List<String> texts = new ArrayList<>();
            try {
                cells.run(texts, batch.columns(), row);
            } catch (ValueException refusal) {
                throw Refusals.failure(batch, row, refusal);
            }
            rows.add(texts);
        }
    }

    /** The table, for a terminal of the width, or of any width if that is 0. */
    public String render(int terminalWidth) {
        int[] widths = widths(header, rows, WIDEST_CELL);
        if (terminalWidth > 0
                && !rows.isEmpty()
                && Arrays.stream(widths).sum() + 2 * (widths.length - 1) > terminalWidth) {
            return stacked(terminalWidth);
        }
        return columns(header, rows, widths, numeric);
    }

    /** The width that each column needs, where no cell may ask for more than {@code widest}. */
    static int[] widths(List<String> header, List<List<String>> rows, int widest) {
        int[] widths = header.stream().mapToInt(TerminalText::width).toArray();
        for (List<String> row : rows) {
            Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(widest, TerminalText.width(row.get(i)))));
        }
        return widths;
    }

    /** Rows below a header, with the numeric columns set to the right. */
    static String columns(List<String> header, List<List<String>> rows, int[] widths, BitSet numeric) {
        StringBuilder text = new StringBuilder(line(header, widths, numeric));
        text.append(line(Arrays.stream(widths).mapToObj("─"::repeat).toList(), widths, numeric));
        rows.forEach(row -> text.append(line(row, widths, numeric)));
        return text.toString();
    }

    private static String line(List<String> row, int[] widths, BitSet numeric) {
        StringJoiner line = new StringJoiner("  ");
        for (int i = 0; i < widths.length; i++) {
            String cell = TerminalText.cut(row.get(i), widths[i]);
            String padding = " ".repeat(widths[i] - TerminalText.width(cell));
            line.add(numeric.get(i) ? padding + cell : cell + padding);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private String stacked(int terminalWidth) {
        int nameWidth = header.stream().mapToInt(TerminalText::width).max().orElse(0);
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < rows.size(); row++) {
            String title = "── " + (row + 1) + " ";
            text.append(title)
                    .append("─".repeat(Math.max(0, terminalWidth - title.length())))
                    .append('\n');
            for (int i = 0; i < header.size(); i++) {
                text.append(header.get(i)).append(" ".repeat(nameWidth + 2 - TerminalText.width(header.get(i))));
                text.append(TerminalText.cut(rows.get(row).get(i), Math.max(20, terminalWidth - nameWidth - 2)))
                        .append('\n');
            }
        }
        return text.toString();
    }

    private ValueAction<List<String>> plan(List<FlatLayout.Node> nodes) {
        FieldActions<List<String>> fields = new FieldActions<>();
        for (FlatLayout.Node node : nodes) {
            ValueType type = ValueType.of(node.field().schema());
            int first = header.size();
            Function<Schema, ValueAction<List<String>>> present = RecordTable::cell;
            if (node instanceof FlatLayout.Group group) {
                ValueAction<List<String>> within = plan(group.fields());
                present = record -> within;
            } else {
                numeric.set(first, type.kind().isNumber());
                header.add(TerminalText.printable(node.name()));
            }
            List<String> nulls = Collections.nCopies(header.size() - first, NULL);
            fields.add(node.field(), Branches.dispatch(type, (texts, vector, row) -> texts.addAll(nulls), present));
        }
        return fields.build();
    }

    private static ValueAction<List<String>> cell(Schema branch) {
        ValueType type = ValueType.of(branch);
        ValueAction<Bytes> writer = type.kind().isNested() ? JsonWriters.plain(branch) : ScalarText.writer(type);
        return (texts, vector, row) -> {
            Bytes text = new Bytes();
            writer.run(text, vector, row);
            text.setLength(Math.min(text.length(), 4096));
            texts.add(TerminalText.printable(text.toString()));
        };
    }
}
