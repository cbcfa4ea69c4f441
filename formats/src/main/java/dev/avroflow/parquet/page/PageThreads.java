package dev.avroflow.parquet.page;

import dev.avroflow.concurrent.Futures;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads for the work on pages. They end when idle and keep no program alive, so nobody has to stop them. */
public final class PageThreads {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final ThreadPoolExecutor THREADS = new ThreadPoolExecutor(
            CORES, CORES, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Futures.daemons("avroflow-parquet"));

    static {
        THREADS.allowCoreThreadTimeOut(true);
    }

    private PageThreads() {}

    public static <T> Future<T> start(Callable<T> work) {
        return THREADS.submit(work);
    }
}
