package dev.avroflow.storage.transfer;

import dev.avroflow.storage.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongFunction;

/** A remote file whose first bytes are at hand. The rest is asked for only if the reader gets that far. */
public final class HeadFirstStream extends BulkInputStream {
    private final byte[] head;
    private final InputStream rest;
    private int position;

    /** The function gives a stream from an offset on, which makes no request until it is read. */
    public HeadFirstStream(byte[] head, long offset, LongFunction<InputStream> from) {
        this.head = head;
        position = (int) Math.min(offset, head.length);
        rest = from.apply(Math.max(offset, head.length));
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
        if (position == head.length) {
            return rest.read(into, start, length);
        }
        int count = Math.min(length, head.length - position);
        System.arraycopy(head, position, into, start, count);
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        rest.close();
    }
}
