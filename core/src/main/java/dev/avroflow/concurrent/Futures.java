package dev.avroflow.concurrent;

import dev.avroflow.error.Failures;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Work on another thread, whose failure reaches the caller as if it were its own. */
public final class Futures {
    private Futures() {}

    /** Threads that keep no program alive. */
    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    public static <T> CompletableFuture<T> start(Callable<T> work, Executor threads) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                threads);
    }

    /** Waits for the result, and throws what the work threw. An interrupt cancels the run. */
    public static <T> T await(Future<T> work) throws IOException {
        try {
            return work.get();
        } catch (InterruptedException e) {
            throw Failures.cancelled();
        } catch (ExecutionException e) {
            throw unwrapped(e);
        }
    }

    /** Throws the cause of a future's failure if it is unchecked, and otherwise returns it to be thrown. */
    public static IOException unwrapped(Exception wrapper) {
        if (wrapper.getCause() instanceof RuntimeException failure) {
            throw failure;
        }
        if (wrapper.getCause() instanceof Error failure) {
            throw failure;
        }
        return wrapper.getCause() instanceof IOException failure ? failure : new IOException(wrapper.getCause());
    }
}
