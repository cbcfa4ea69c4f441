package dev.avroflow.error;

/** A commit was sent but not answered: the target is whole, and may be the old one or the new one. */
public final class CommitUnknownException extends DataException {
    /** With a message that says so already. */
    public CommitUnknownException(String message) {
        super(message);
    }

    public CommitUnknownException(String target, Throwable cause) {
        super(
                "It is unknown whether " + target + " was committed (" + cause.getMessage()
                        + "). Look at the target before you run this again.",
                cause);
    }
}
