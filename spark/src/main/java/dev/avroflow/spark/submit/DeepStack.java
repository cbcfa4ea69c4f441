package dev.avroflow.spark.submit;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Gives a driver the stack that the launcher gives a local run, since recursive data takes frames for each level. */
public final class DeepStack {
    private static final long BYTES = 64 << 20;

    private DeepStack() {}

    /** Does the work on a thread of its own, and waits for it. What it throws is the cause of the exception. */
    public static <T> T call(Callable<T> work) throws ExecutionException, InterruptedException {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(null, task, "avroflow", BYTES).start();
        return task.get();
    }
}
