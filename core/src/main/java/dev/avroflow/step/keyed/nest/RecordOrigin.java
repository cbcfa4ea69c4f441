package dev.avroflow.step.keyed.nest;

import dev.avroflow.batch.Origin;
import dev.avroflow.step.keyed.rows.ReorderedOrigin;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A nested record has the place of its first row. As it came in, it is all of its rows' records, one on each line. */
final class RecordOrigin extends ReorderedOrigin {
    private final Origin rows;
    private final int[] starts;

    RecordOrigin(Origin rows, int[] starts) {
        this.rows = rows;
        this.starts = starts;
    }

    @Override
    public String source(int record) {
        return rows.source(starts[record]);
    }

    @Override
    public String unit(int record) {
        return rows.unit(starts[record]);
    }

    @Override
    public long position(int record) {
        return rows.position(starts[record]);
    }

    @Override
    public long rank(int record) {
        return rows.rank(starts[record]);
    }

    @Override
    public String text(int record) {
        Set<String> places = new HashSet<>();
        return IntStream.range(starts[record], starts[record + 1])
                .filter(row -> places.add(rows.position(row) + " " + rows.source(row)))
                .mapToObj(rows::text)
                .collect(Collectors.joining("\n"));
    }
}
