package dev.avroflow.engine;

import static java.util.Objects.requireNonNull;

import dev.avroflow.error.DataException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Turns a failure of I/O into a message that says what was being done. */
public final class Io {
    public interface Call<T> {
        T call() throws IOException;
    }

    public interface Action {
        void run() throws IOException;
    }

    private Io() {}

    /** The action continues "Cannot ...". */
    public static <T> T call(String action, Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw DataException.cannot(action, e);
        } catch (UncheckedIOException e) {
            throw DataException.cannot(action, requireNonNull(e.getCause()));
        }
    }

    public static void run(String action, Action work) {
        call(action, () -> {
            work.run();
            return true;
        });
    }
}
