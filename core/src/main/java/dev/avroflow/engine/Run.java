package dev.avroflow.engine;

import dev.avroflow.batch.Batch;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Source;
import dev.avroflow.error.AvroflowException;
import dev.avroflow.error.WrongGuess;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.report.Statistics;
import dev.avroflow.schema.Projection;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline on this machine: on the calling thread and its workers. */
public final class Run implements Execution {
    private final PipelineSpec spec;
    private final RunSettings settings;
    private final long started = System.nanoTime();
    private @Nullable Thread interruptible;
    private boolean cancelled;
    private boolean committing;

    public Run(PipelineSpec spec, RunSettings settings) {
        this.spec = spec;
        this.settings = settings;
    }

    @Override
    public Statistics execute() {
        allowInterrupts(true);
        try (RunContext context = new RunContext(spec, settings);
                Resources resources = new Resources()) {
            Source source = resources.add(Connectors.read(spec.from(), context));
            try {
                return attempt(source, context, false);
            } catch (AvroflowException | NeedsSettling failure) {
                Source settled =
                        committing || isCancelled() ? source : Io.call("read " + source.name(), source::settled);
                if (failure instanceof AvroflowException
                        && !(failure instanceof WrongGuess && settled != source)
                        && (settled == source || settled.schema().equals(source.schema()))) {
                    throw failure;
                }
                context.closeShared();
                return attempt(settled, context, true);
            }
        } catch (AvroflowException e) {
            throw isCancelled() && !committing ? new CancellationException("The run was cancelled.") : e;
        } finally {
            allowInterrupts(false);
        }
    }

    @Override
    public synchronized void cancel() {
        if (!cancelled && interruptible != null) {
            interruptible.interrupt();
        }
        cancelled = true;
    }

    private Statistics attempt(Source source, Context context, boolean settled) {
        try (Plan plan = new Plan(spec.maxRejects(), context)) {
            Node first = plan.build(spec, source);
            if (!settled && source.isGuess() && !plan.canTakeBack() && !staysWithinSample()) {
                throw new NeedsSettling();
            }
            Reading reading = new Reading(source, plan.read());
            boolean whole = spec.rejects() != null || settings.countElements();
            Io.run(
                    "read " + source.name(),
                    () -> plan.flow()
                            .drive(
                                    source.read(whole ? Projection.ALL : first.needs()),
                                    reading.counts,
                                    first,
                                    reading::watch,
                                    reading::splitDone));
            plan.prepare();
            allowInterrupts(false);
            if (isCancelled()) {
                throw new CancellationException("The run was cancelled.");
            }
            committing = true;
            plan.commit();
            return report(plan, reading);
        }
    }

    /** Whether the run ends before it comes to a record that a guess has not seen. */
    private boolean staysWithinSample() {
        return spec.steps().stream()
                .limit(1)
                .anyMatch(first -> first.name().equals("limit")
                        && first.settings().number(0, Long.MAX_VALUE) <= Source.SAMPLED_RECORDS);
    }

    private Statistics report(Plan plan, Reading reading) {
        List<Statistics.Stage> steps = plan.stepCounts();
        List<Statistics.Stage> targets = plan.targetCounts();
        return new Statistics(
                reading.counts.out + reading.counts.rejected,
                targets.stream().mapToLong(Statistics.Stage::out).sum(),
                plan.rejected(),
                plan.filtered(),
                settings.countElements() ? OptionalLong.of(reading.elementCount) : OptionalLong.empty(),
                steps,
                targets,
                Duration.ofNanos(System.nanoTime() - started));
    }

    private synchronized void allowInterrupts(boolean allowed) {
        interruptible = allowed ? Thread.currentThread() : null;
        if (cancelled && allowed) {
            throw new CancellationException("The run was cancelled.");
        }
        if (cancelled) {
            Thread.interrupted();
        }
    }

    private synchronized boolean isCancelled() {
        return cancelled;
    }

    /** The source's schema is a guess, and the output could not be taken back if it proved wrong. */
    private static final class NeedsSettling extends RuntimeException {}

    /** What has been read of the source. */
    private final class Reading {
        private final Tally counts;
        private final @Nullable Elements elements;
        private final long total;
        private long elementCount;
        private long done;

        Reading(Source source, Tally counts) {
            this.counts = counts;
            elements = settings.countElements() ? new Elements(source.schema()) : null;
            total = source.size();
        }

        Runnable watch(Batch batch) {
            long count = elements == null ? 0 : elements.in(batch);
            return () -> elementCount += count;
        }

        void splitDone(long size) {
            done += size;
            settings.progress().accept(new RunSettings.Progress(counts.out + counts.rejected, done, total));
        }
    }
}
