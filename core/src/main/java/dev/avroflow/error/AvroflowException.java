package dev.avroflow.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user and holds no password. */
public abstract sealed class AvroflowException extends RuntimeException permits DataException, UsageException {
    AvroflowException(String message, @Nullable Throwable cause) {
        super(Secrets.mask(message), cause);
    }
}
