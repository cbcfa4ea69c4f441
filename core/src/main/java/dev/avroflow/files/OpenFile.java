package dev.avroflow.files;

import dev.avroflow.connector.FileEncoding;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** One file that is being written: its encoding, any gzip, a buffer, and a count of what it holds. */
final class OpenFile<P> {
    private static final int BUFFER_SIZE = 1 << 15;

    private final CountingStream counter;
    private final OutputStream buffered;
    private final @Nullable GzipStream gzip;
    private final FileEncoding.FileWriter<P> writer;
    private long records;

    /** With no threads for gzip, the file is not compressed. */
    OpenFile(FileEncoding<P> encoding, OutputStream out, int gzipThreads) throws IOException {
        gzip = gzipThreads > 0 ? new GzipStream(out, gzipThreads) : null;
        buffered = gzip == null ? new BufferedOutputStream(out, BUFFER_SIZE) : gzip;
        counter = new CountingStream(buffered);
        writer = encoding.open(counter);
    }

    void write(P part, int count) throws IOException {
        writer.write(part);
        records += count;
    }

    /** Ends the file and flushes it. The stream beneath stays open. */
    void finish() throws IOException {
        writer.finish();
        buffered.flush();
        if (gzip != null) {
            gzip.finish();
        }
    }

    long records() {
        return records;
    }

    /** The bytes so far, before any gzip. */
    long bytes() {
        return counter.count + writer.unwritten();
    }

    private static final class CountingStream extends FilterOutputStream {
        private long count;

        CountingStream(OutputStream out) {
            super(out);
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            count++;
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            out.write(bytes, start, length);
            count += length;
        }
    }
}
