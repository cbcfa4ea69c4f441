package dev.avroflow.connector;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Files as a source whose reading can be shared between processes. Each of those opens its own {@link FilePiece}s, and is then
 * told what is known of the whole.
 */
public interface FileSet extends Source {
    /** What its schema rests on. */
    Serializable findings();

    /** Looks at as much of its files as a schema needs to be certain. */
    Serializable survey() throws IOException;

    /**
     * These files with the schema that follows from findings or surveys, which come in the order of their files.
     *
     * @param certain whether those cover all the files
     */
    FileSet knowing(List<Serializable> findings, boolean certain);
}
