package dev.avroflow.storage.transfer;

import dev.avroflow.storage.BulkInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A range of a remote file, which is requested again from where a connection broke. */
public final class ResumingStream extends BulkInputStream {
    private final Ranges ranges;
    private final long end;
    private final Retries retries = new Retries();
    private long position;
    private @Nullable InputStream body;

    /** The end is negative if the length is not known. */
    public ResumingStream(Ranges ranges, long from, long end) {
        this.ranges = ranges;
        this.position = from;
        this.end = end;
    }

    /** The whole of a short range. */
    public static byte[] bytes(Ranges ranges, long from, int count) throws IOException {
        byte[] bytes = new byte[count];
        try (InputStream in = new ResumingStream(ranges, from, from + count)) {
            in.readNBytes(bytes, 0, count);
        }
        return bytes;
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        while (end < 0 || position < end) {
            try {
                return readOn(into, start, end < 0 ? length : (int) Math.min(length, end - position));
            } catch (IOException e) {
                close();
                retries.after(e);
            }
        }
        return -1;
    }

    @Override
    public void close() {
        try (InputStream used = body) {
            body = null;
        } catch (IOException broken) {
            // What was read is whole, whatever became of its connection.
        }
    }

    private int readOn(byte[] into, int start, int length) throws IOException {
        if (body == null) {
            body = ranges.open(position, end);
        }
        int count;
        try {
            count = body.read(into, start, length);
        } catch (EOFException cut) {
            // Readers would take this for damage to the file itself.
            throw brokeOff();
        }
        if (count < 0 && end >= 0) {
            throw brokeOff();
        }
        if (count > 0) {
            position += count;
            retries.reset();
        }
        return count;
    }

    private IOException brokeOff() {
        return new IOException("the download broke off after " + position + " bytes");
    }
}
