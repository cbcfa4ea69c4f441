package dev.avroflow.studio.explore;

import dev.avroflow.batch.Batch;
import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.MemoryTarget;
import dev.avroflow.connector.Target;
import dev.avroflow.pipeline.Destination;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.studio.view.Records;
import dev.avroflow.studio.workspace.Workspace;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source only as far as the pages that are asked for, and goes on from there. The latest batches are kept, so
 * that turning back does not start again either.
 */
final class Pager extends Reading {
    private static final int KEPT_BATCHES = 48;
    private static final int WAIT_MILLIS = 200;

    /** A database is read further ahead and let go of sooner, since an open query keeps writers waiting. */
    private static final Duration DATABASE_PATIENCE = Duration.ofSeconds(3);

    private static final Duration FILE_PATIENCE = Duration.ofMinutes(5);

    /**
     * Some consecutive records.
     *
     * @param total the number of all records, or -1 until the end is reached
     * @param failure why no more records follow these
     */
    record Page(
            @Nullable Records records,
            long offset,
            long total,
            boolean more,
            @Nullable String failure) {}

    private final Duration patience;
    private final Deque<Batch> kept = new ArrayDeque<>();
    private @Nullable Schema schema;

    // The kept batches hold the records from first up to read.
    private long first;
    private long read;
    private long wantedFrom;
    private long wantedTo;

    Pager(Endpoint source, Workspace workspace) {
        super(workspace);
        patience = EntryKind.isDatabase(source) ? DATABASE_PATIENCE : FILE_PATIENCE;
        Destination.Supplied window = (rows, context) -> begin(rows);
        start(
                workspace.reading(source).withOutput(new PipelineSpec.Output(window, List.of())),
                workspace.settings().withThreads(1),
                done -> {});
    }

    @Override
    Duration patience() {
        return patience;
    }

    /** The page at the offset, or the last one if that is past the end. Empty if its records are no longer kept. */
    synchronized Optional<Page> page(long offset, int count) {
        if (offset < first) {
            return Optional.empty();
        }
        wantedFrom = offset;
        wantedTo = offset + count;
        notifyAll();
        while (read <= offset + count && !hasEnded()) {
            // Another request may have asked for less meanwhile.
            wantedTo = Math.max(wantedTo, offset + count);
            touch();
            pause(WAIT_MILLIS);
        }
        long start = offset < read ? offset : Math.max(first, (read - 1) / count * count);
        if (start < first) {
            return Optional.empty();
        }
        boolean more = read > start + count;
        Records records = schema == null ? null : Records.of(schema, slices(start, start + count));
        return Optional.of(
                new Page(records, start, hasEnded() && failure() == null ? read : -1, more, more ? null : failure()));
    }

    private List<Batch> slices(long from, long to) {
        List<Batch> slices = new ArrayList<>();
        long at = first;
        for (Batch batch : kept) {
            long start = Math.max(from, at);
            long end = Math.min(to, at + batch.size());
            if (start < end) {
                slices.add(batch.slice((int) (start - at), (int) (end - at)));
            }
            at += batch.size();
        }
        return slices;
    }

    /** The engine begins again if it guessed the schema wrong. */
    private synchronized Target<Batch> begin(Schema rows) {
        schema = rows;
        kept.clear();
        first = 0;
        read = 0;
        return new MemoryTarget<>("the grid", () -> (batch, refusals) -> batch, this::keep, true);
    }

    private synchronized void keep(Batch batch) {
        while (read > wantedTo && (patience.equals(FILE_PATIENCE) || kept.size() >= KEPT_BATCHES)) {
            pause(0);
        }
        kept.add(batch);
        read += batch.size();
        while (kept.size() > KEPT_BATCHES && first + kept.getFirst().size() <= wantedFrom) {
            first += kept.removeFirst().size();
        }
        notifyAll();
    }
}
