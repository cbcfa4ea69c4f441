package dev.avroflow.storage;

import java.io.IOException;
import java.io.OutputStream;

/** Files on their way to one folder. */
public interface StagedFolder extends Staged {
    /** Begins a file at a path within the folder. Close the stream before {@link #prepare}. */
    OutputStream create(String path) throws IOException;
}
