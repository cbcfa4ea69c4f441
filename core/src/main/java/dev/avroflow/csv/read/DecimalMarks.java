package dev.avroflow.csv.read;

import dev.avroflow.text.Chunk;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells how a file with semicolons writes its numbers, since those come from places with either custom. */
final class DecimalMarks {
    private static final int MOST_CELLS = 20_000;

    /** A thousand and more in one custom, and little more than one in the other. */
    private static final Pattern EITHER = Pattern.compile("-?[1-9]\\d{0,2}[.,]\\d{3}");

    private static final Pattern COMMA = Pattern.compile("-?(?:\\d++|\\d{1,3}(?:[.\\xa0\\u202f]\\d{3}){1,9}),\\d++");
    private static final Pattern POINT = Pattern.compile("-?(?:\\d++|\\d{1,3}(?:,\\d{3}){1,9})\\.\\d++");

    private DecimalMarks() {}

    /** A comma, or 0 for plain numbers. A chunk that leaves doubt ends the run. */
    static char of(Chunk chunk, CsvSyntax syntax) {
        CsvCursor csv = new CsvCursor(chunk.bytes(), chunk.start(), chunk.end(), syntax);
        Map<Pattern, String> examples = new HashMap<>();
        int place = 0;
        for (int cells = 0; cells < MOST_CELLS && csv.next(); cells += csv.count()) {
            for (int field = 0; field < Math.min(csv.count(), MOST_CELLS); field++) {
                String cell = csv.string(field).strip();
                Optional<Pattern> form = Stream.of(EITHER, COMMA, POINT)
                        .filter(any -> any.matcher(cell).matches())
                        .findFirst();
                if (form.isPresent() && examples.putIfAbsent(form.get(), cell) == null) {
                    place = csv.recordStart();
                }
            }
        }
        boolean comma = examples.containsKey(COMMA);
        if (comma == examples.containsKey(POINT) && !examples.isEmpty()) {
            throw chunk.damage(
                    place,
                    (comma
                                    ? "the file has both '" + examples.get(COMMA) + "' and '" + examples.get(POINT)
                                            + "'"
                                    : "'" + examples.get(EITHER) + "' may have a fraction or a group of thousands")
                            + ". Give --decimal-mark comma or --decimal-mark point.");
        }
        return comma ? ',' : 0;
    }
}
