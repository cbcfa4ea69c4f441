package dev.avroflow.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Standard output, a pipe or a device: what is written cannot be taken back.
 *
 * @param owned what to close at the end
 */
public record UnstagedStream(OutputStream stream, Closeable owned) implements StagedFile {
    /** Over a stream that is left open. */
    public UnstagedStream(OutputStream stream) {
        this(stream, () -> {});
    }

    @Override
    public void prepare() throws IOException {
        stream.flush();
    }

    @Override
    public void commit() {}

    @Override
    public void close() throws IOException {
        owned.close();
    }
}
