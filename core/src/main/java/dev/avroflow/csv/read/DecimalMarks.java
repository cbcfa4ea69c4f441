package dev.avroflow.csv.read;

import dev.avroflow.text.Chunk;
import dev.avroflow.value.Amounts;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells how a file writes its numbers. It is one choice for the file, since 1.200 means what its neighbours say. */
final class DecimalMarks {
    private static final int MOST_CELLS = 20_000;
    private static final int CELLS_SEARCHED_FOR_A_COMMA = 1_000;

    private static final Pattern COMMA = Pattern.compile("-?(?:\\d++|\\d{1,3}(?:[. ]\\d{3}){1,9}),\\d++");
    private static final Pattern GROUPED = Pattern.compile("-?\\d{1,3}(?:,\\d{3}){1,9}\\.\\d++");
    private static final Pattern POINT = Pattern.compile("-?\\d++\\.\\d++");

    private DecimalMarks() {}

    /**
     * A comma, a point where commas group thousands, or 0 for plain numbers.
     *
     * @param numeric the columns that a schema wants numbers from, or null without one
     * @param eitherCustom whether the file may be from anywhere, as one with semicolons; doubt then ends the run
     */
    static char of(Chunk chunk, CsvSyntax syntax, @Nullable IntPredicate numeric, boolean eitherCustom) {
        if (!eitherCustom && (numeric == null || !hasComma(chunk, syntax, numeric))) {
            return 0;
        }
        CsvCursor csv = new CsvCursor(chunk.bytes(), chunk.start(), chunk.end(), syntax);
        Map<Pattern, String> examples = new HashMap<>();
        int place = 0;
        for (int cells = 0; cells < MOST_CELLS && csv.next(); cells += csv.count()) {
            for (int field = 0; field < Math.min(csv.count(), MOST_CELLS); field++) {
                String cell = numeric == null
                        ? csv.string(field).strip().replace('\u00a0', ' ').replace('\u202f', ' ')
                        : numeric.test(field) ? Amounts.bare(csv.string(field)) : "";
                Optional<Pattern> form = Stream.of(Amounts.EITHER_CUSTOM, COMMA, GROUPED, POINT)
                        .filter(any -> any.matcher(cell).matches())
                        .findFirst();
                if (form.isPresent() && examples.putIfAbsent(form.get(), cell) == null) {
                    place = csv.recordStart();
                }
            }
        }
        String comma = examples.get(COMMA);
        String point = examples.getOrDefault(POINT, examples.get(GROUPED));
        if ((comma == null) != (point == null)) {
            return comma != null ? ',' : numeric != null && examples.containsKey(GROUPED) ? '.' : 0;
        }
        if (eitherCustom && !examples.isEmpty()) {
            throw chunk.damage(
                    place,
                    (comma != null
                                    ? "the file has both '" + comma + "' and '" + point + "'"
                                    : "'" + examples.get(Amounts.EITHER_CUSTOM)
                                            + "' may have a fraction or a group of thousands")
                            + ". Give --decimal-mark comma or --decimal-mark point.");
        }
        return 0;
    }

    private static boolean hasComma(Chunk chunk, CsvSyntax syntax, IntPredicate numeric) {
        CsvCursor csv = new CsvCursor(chunk.bytes(), chunk.start(), chunk.end(), syntax);
        for (int cells = 0; cells < CELLS_SEARCHED_FOR_A_COMMA && csv.next(); cells += csv.count()) {
            for (int field = 0; field < Math.min(csv.count(), MOST_CELLS); field++) {
                if (numeric.test(field) && csv.string(field).indexOf(',') >= 0) {
                    return true;
                }
            }
        }
        return false;
    }
}
