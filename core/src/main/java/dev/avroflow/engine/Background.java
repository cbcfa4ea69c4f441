package dev.avroflow.engine;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads for work beside a caller that reads or writes at its own pace. They end when idle. */
public final class Background {
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(work -> Pump.workerThread(work, "avroflow-background"));

    private Background() {}

    public static <T> CompletableFuture<T> start(Callable<T> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                THREADS);
    }
}
