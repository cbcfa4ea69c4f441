package dev.avroflow.storage.transfer;

import dev.avroflow.storage.FileChangedException;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Counts the failures in a row of one transfer, and waits longer after each. */
public final class Retries {
    private static final int MOST = 5;
    private static final long FIRST_WAIT_MILLIS = 100;
    private static final long LONGEST_WAIT_MILLIS = 60_000;

    /** A server's request to come back later. */
    public static final class Busy extends IOException {
        private final long millis;

        public Busy(String reason, long seconds) {
            super(reason);
            millis = TimeUnit.SECONDS.toMillis(seconds);
        }
    }

    private int failures;

    /** Returns when it is time to try again, or throws the failure if that is of no use. */
    public void after(IOException failure) throws IOException {
        if (failures == MOST
                || failure instanceof RequestFailedException
                || failure instanceof FileChangedException
                || Thread.currentThread().isInterrupted()) {
            throw failure;
        }
        long wait = FIRST_WAIT_MILLIS << failures++;
        long asked = failure instanceof Busy busy ? Math.min(busy.millis, LONGEST_WAIT_MILLIS) : 0;
        try {
            Thread.sleep(Math.max(asked, ThreadLocalRandom.current().nextLong(wait / 2, wait)));
        } catch (InterruptedException e) {
            throw Transfers.interrupted();
        }
    }

    void reset() {
        failures = 0;
    }
}
