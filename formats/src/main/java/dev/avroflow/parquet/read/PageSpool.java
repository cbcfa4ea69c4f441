package dev.avroflow.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.connector.Context;
import dev.avroflow.error.DataException;
import dev.avroflow.parquet.page.Compression;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** A temporary file of compressed pages, made when the first is added. */
final class PageSpool implements Closeable {
    private static final Compression SNAPPY = new Compression(CompressionCodec.SNAPPY, 0);

    /** A page's count of entries, and its sizes inflated and stored. */
    private static final int HEAD = 3 * Integer.BYTES;

    /** A page, and where the one that was added after it starts. */
    record Stored(int entries, Bytes content, long end) {}

    private final Context context;
    private final Bytes scratch = new Bytes();
    private @Nullable Path path;
    private @Nullable RandomAccessFile file;
    private long size;

    PageSpool(Context context) {
        this.context = context;
    }

    long size() {
        return size;
    }

    /** Lets later pages take the place of those so far. */
    void clear() {
        size = 0;
    }

    void add(int entries, Bytes content) {
        try {
            if (file == null) {
                path = Files.createTempFile(context.scratchFolder(), "pages", null);
                file = new RandomAccessFile(path.toFile(), "rw");
            }
            Bytes stored = SNAPPY.compress(content, scratch);
            file.seek(size);
            file.write(ByteBuffer.allocate(HEAD)
                    .putInt(entries)
                    .putInt(content.length())
                    .putInt(stored.length())
                    .array());
            file.write(stored.array(), 0, stored.length());
            size += HEAD + stored.length();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    Stored read(long position) {
        try {
            RandomAccessFile from = requireNonNull(file);
            byte[] bytes = new byte[HEAD];
            from.seek(position);
            from.readFully(bytes);
            ByteBuffer head = ByteBuffer.wrap(bytes);
            int entries = head.getInt();
            int inflated = head.getInt();
            int stored = head.getInt();
            scratch.setLength(0);
            from.readFully(scratch.reserve(stored), 0, stored);
            scratch.setLength(stored);
            Bytes content = new Bytes(inflated);
            Compression.inflate(SNAPPY.codec(), scratch, 0, inflated, content);
            return new Stored(entries, content, position + HEAD + stored);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
            Files.deleteIfExists(requireNonNull(path));
        }
    }

    private DataException failure(IOException cause) {
        return DataException.cannotSpill(context.scratchFolder(), cause);
    }
}
