package dev.avroflow.storage;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is written for reads into an array, and gives single bytes through those. */
public abstract class BulkInputStream extends InputStream {
    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public abstract int read(byte[] into, int start, int length) throws IOException;
}
