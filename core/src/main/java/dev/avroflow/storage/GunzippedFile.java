package dev.avroflow.storage;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** The content of a gzip file. */
public record GunzippedFile(InputFile compressed) implements InputFile {
    public static boolean recognises(byte[] head) {
        return head.length >= 3 && head[0] == 0x1f && head[1] == (byte) 0x8b && head[2] == 8;
    }

    @Override
    public String name() {
        return compressed.name();
    }

    @Override
    public long length() {
        return -1;
    }

    @Override
    public boolean isRereadable() {
        return compressed.isRereadable();
    }

    @Override
    public InputStream peek() throws IOException {
        return inflate(compressed.peek());
    }

    @Override
    public InputStream open(long offset) throws IOException {
        InputStream in = inflate(compressed.open(0));
        in.skipNBytes(offset);
        return in;
    }

    @Override
    public Optional<FileHandle> handle() {
        return compressed.handle().map(it -> new FileHandle(it.name(), it.location(), it.length(), it.version(), true));
    }

    // The JDK's reader ends quietly between members on a slow pipe, and at damage after a member.
    private static InputStream inflate(InputStream in) throws IOException {
        try {
            return GzipCompressorInputStream.builder()
                    .setInputStream(new BufferedInputStream(in, 1 << 16))
                    .setDecompressConcatenated(true)
                    .get();
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }
}
