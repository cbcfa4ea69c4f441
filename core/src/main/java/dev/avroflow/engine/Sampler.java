package dev.avroflow.engine;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.Refusals;
import dev.avroflow.step.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;

/** Keeps the first rows that reach it, and lets reading stop there. */
final class Sampler implements Operator.Ordered {
    /** A row may be a whole file. */
    private static final long MOST_BYTES = 64 << 20;

    private final Schema schema;
    private final int mostRows;
    private final List<Batch> rows = new ArrayList<>();
    private final List<Batch> rejects = new ArrayList<>();
    private int rowCount;
    private int rejectCount;
    private long bytes;

    Sampler(Schema schema, int mostRows) {
        this.schema = schema;
        this.mostRows = mostRows;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void apply(Batch batch, Consumer<Batch> output, Refusals refusals) {
        int kept = 0;
        for (; kept < batch.size() && !isFinished(); kept++, rowCount++) {
            for (int i = 0; i < batch.columns().fieldCount(); i++) {
                bytes +=
                        batch.column(i) instanceof BytesVector column && !column.isNull(kept) ? column.length(kept) : 0;
            }
        }
        if (kept > 0) {
            rows.add(batch.slice(0, kept));
        }
        output.accept(batch.slice(0, kept));
    }

    /** A source whose every record is refused ends the sample too. */
    @Override
    public boolean isFinished() {
        return rowCount >= mostRows || bytes >= MOST_BYTES || rejectCount >= Sample.MOST_ROWS;
    }

    void addRejects(Batch refused) {
        rejects.add(refused);
        rejectCount += refused.size();
    }

    Sample sample() {
        return new Sample(schema, List.copyOf(rows), List.copyOf(rejects), isFinished());
    }
}
