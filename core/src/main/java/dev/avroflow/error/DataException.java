package dev.avroflow.error;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The data is bad, or reading or writing it failed. */
public non-sealed class DataException extends AvroflowException {
    public DataException(String message) {
        super(message, null);
    }

    public DataException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Words a failure of I/O as "Cannot {@code action}: reason". */
    public static DataException cannot(String action, IOException cause) {
        return new DataException("Cannot " + action + ": " + reason(cause), cause);
    }

    /** Words a failure to write what did not fit in memory to a temporary folder. */
    public static DataException cannotSpill(Path folder, IOException cause) {
        return new DataException(
                "Cannot spill to " + folder + ": " + reason(cause)
                        + ". Make room there, name another folder in the Java property java.io.tmpdir, or raise --memory.",
                cause);
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileSystemException failure && failure.getReason() != null) {
            return failure.getReason();
        }
        if (cause instanceof EOFException && cause.getMessage() == null) {
            return "it is cut short";
        }
        return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
