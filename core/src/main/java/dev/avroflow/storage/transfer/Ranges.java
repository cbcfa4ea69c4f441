package dev.avroflow.storage.transfer;

import java.io.IOException;
import java.io.InputStream;

/** One version of a remote file. */
@FunctionalInterface
public interface Ranges {
    /**
     * Requests the bytes from one offset up to another, or to the end if that is negative. It fails with {@link
     * dev.avroflow.storage.FileChangedException} if the version is gone.
     */
    InputStream open(long from, long to) throws IOException;
}
