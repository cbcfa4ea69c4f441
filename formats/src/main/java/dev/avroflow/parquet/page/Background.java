package dev.avroflow.parquet.page;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads for the work on pages. They end when idle and keep no program alive, so nobody has to stop them. */
public final class Background {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final ThreadPoolExecutor THREADS =
            new ThreadPoolExecutor(CORES, CORES, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "avroflow-parquet");
                thread.setDaemon(true);
                return thread;
            });

    static {
        THREADS.allowCoreThreadTimeOut(true);
    }

    private Background() {}

    public static <T> Future<T> start(Callable<T> work) {
        return THREADS.submit(work);
    }

    /** Waits for the result, and throws what the work threw. */
    public static <T> T await(Future<T> work) throws IOException {
        try {
            return work.get();
        } catch (InterruptedException e) {
            throw new CancellationException("The run was cancelled.");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error failure) {
                throw failure;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }
}
