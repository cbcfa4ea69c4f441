package dev.avroflow.storage;

import java.io.OutputStream;

/** One file on its way to its location. */
public interface StagedFile extends Staged {
    /** The file's content, unbuffered. Leave it open. */
    OutputStream stream();
}
