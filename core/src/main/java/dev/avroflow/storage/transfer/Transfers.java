package dev.avroflow.storage.transfer;

import dev.avroflow.concurrent.Futures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that wait on the network. They end when idle. */
public final class Transfers {
    /** The requests that one file or folder has under way at once, where each is small. */
    public static final int AT_ONCE = 16;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Futures.daemons("avroflow-transfer"));

    /** Work without a result. */
    @FunctionalInterface
    public interface Work {
        void run() throws IOException;
    }

    /** Work on one item. */
    @FunctionalInterface
    public interface Action<T> {
        void on(T item) throws IOException;
    }

    private Transfers() {}

    public static <T> CompletableFuture<T> start(Callable<T> work) {
        return Futures.start(work, THREADS);
    }

    /** The result, or the failure, of what was started. */
    public static <T> T await(Future<T> started) throws IOException {
        try {
            return started.get();
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (ExecutionException e) {
            throw Futures.unwrapped(e);
        }
    }

    /** Does work that Ctrl-C must not cut short, such as a commit or its clearing up. */
    public static void uninterrupted(Work work) throws IOException {
        try {
            start(() -> {
                        work.run();
                        return true;
                    })
                    .join();
        } catch (CompletionException e) {
            throw Futures.unwrapped(e);
        }
    }

    /** Acts on several items at once. After a failure no more are begun, and it is thrown once none is under way. */
    public static <T> void each(Collection<T> items, Action<T> action) throws IOException {
        Window window = new Window(AT_ONCE);
        try {
            for (T item : items) {
                window.start(() -> action.on(item));
            }
            window.finish();
        } finally {
            window.settle();
        }
    }

    static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("the run was cancelled");
    }
}
