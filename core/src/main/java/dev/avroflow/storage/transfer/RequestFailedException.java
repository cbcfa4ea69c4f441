package dev.avroflow.storage.transfer;

import java.io.IOException;

/** A request failed in a way that trying again cannot mend, or its client has tried again already. */
public final class RequestFailedException extends IOException {
    private final boolean denied;

    public RequestFailedException(String reason) {
        this(reason, false);
    }

    /** It has no cause, since a client's own exception may quote a signed request. */
    public RequestFailedException(String reason, boolean denied) {
        super(reason);
        this.denied = denied;
    }

    /** Whether a permission was missing. */
    public boolean isDenied() {
        return denied;
    }
}
