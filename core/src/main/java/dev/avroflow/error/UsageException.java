package dev.avroflow.error;

import org.jspecify.annotations.Nullable;

/** The command, options or pipeline are wrong, whatever the data holds. */
public final class UsageException extends AvroflowException {
    public UsageException(String message) {
        super(message, null);
    }

    public UsageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
