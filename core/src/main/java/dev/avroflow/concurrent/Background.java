package dev.avroflow.concurrent;

import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Threads for work beside a caller that reads or writes at its own pace. They end when idle. */
public final class Background {
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(work -> Pump.workerThread(work, "avroflow-background"));

    private Background() {}

    /** Does work on a worker's deep stack, and waits for it. An interrupt is passed on to the work. */
    public static <T> T await(Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = Pump.workerThread(() -> result.completeAsync(work, Runnable::run), "avroflow-task");
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            thread.interrupt();
        }
        try {
            return result.join();
        } catch (CompletionException e) {
            throw new UncheckedIOException(Futures.unwrapped(e));
        }
    }

    public static <T> CompletableFuture<T> start(Callable<T> work) {
        return Futures.start(work, THREADS);
    }
}
