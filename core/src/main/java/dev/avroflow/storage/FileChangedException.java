package dev.avroflow.storage;

import java.io.IOException;

/** A file is no longer the version that was opened or listed. */
public final class FileChangedException extends IOException {
    public FileChangedException() {
        super("it changed or was deleted while it was being read. Run this again");
    }
}
