package dev.avroflow.studio.workspace;

/** A save was refused, since the file on disk is not the one that was read. */
public final class Conflict extends RuntimeException {
    Conflict(String message) {
        super(message);
    }
}
