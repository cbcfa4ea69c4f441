package dev.avroflow.studio.explore;

import static java.util.Objects.requireNonNull;

import dev.avroflow.engine.Run;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.report.Statistics;
import dev.avroflow.studio.workspace.Workspace;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run on a thread of its own, for as long as the page keeps asking about it. */
abstract class Reading {
    private final Workspace workspace;
    private @Nullable Run run;
    private boolean ended;
    private @Nullable String failure;
    private long askedAt = System.nanoTime();

    Reading(Workspace workspace) {
        this.workspace = workspace;
    }

    /** How long it may go unasked before it is stopped. */
    abstract Duration patience();

    final synchronized void start(PipelineSpec spec, RunSettings settings, Consumer<Statistics> whenDone) {
        Run started = new Run(spec, settings);
        run = started;
        Thread thread = new Thread(
                () -> {
                    String problem = null;
                    try {
                        whenDone.accept(started.execute());
                    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
                        problem = e instanceof CancellationException ? "Reading was stopped." : workspace.describe(e);
                    } finally {
                        end(problem);
                    }
                },
                "avroflow-explore");
        thread.setDaemon(true);
        thread.start();
    }

    final synchronized void touch() {
        askedAt = System.nanoTime();
    }

    final synchronized boolean isForgotten() {
        return System.nanoTime() - askedAt > patience().toNanos();
    }

    final synchronized boolean hasEnded() {
        return ended;
    }

    final synchronized @Nullable String failure() {
        return failure;
    }

    final synchronized void stop() {
        requireNonNull(run).cancel();
    }

    /** Waits, with this object's lock held, for a change or a moment at most. It may return for no reason. */
    @SuppressWarnings("WaitNotInLoop")
    final void pause(long millis) {
        try {
            wait(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The run was cancelled.");
        }
    }

    private synchronized void end(@Nullable String problem) {
        ended = true;
        failure = problem;
        notifyAll();
    }
}
