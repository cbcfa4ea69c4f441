package dev.avroflow.storage.http;

import dev.avroflow.storage.BulkInputStream;
import dev.avroflow.storage.FileHandle;
import dev.avroflow.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file on a web server. Its first bytes are kept, and each later request must find the same file. */
final class HttpFile implements InputFile {
    /** Enough for most headers and schemas, which then take one request. */
    private static final int HEAD_SIZE = 64 << 10;

    private final Address address;
    private final byte[] head;
    private final Response.Version version;
    private final boolean seekable;

    private HttpFile(Address address, byte[] head, Response first) {
        this.address = address;
        this.head = head;
        this.version = first.version();
        this.seekable = first.allowsSeeking();
    }

    static InputFile at(Address address) throws IOException {
        try (Response first = Response.get(address, 0)) {
            requireAtMost(0, first);
            return new HttpFile(address, first.readNBytes(HEAD_SIZE), first);
        }
    }

    @Override
    public String name() {
        return address.toString();
    }

    @Override
    public long length() {
        return isWhole() ? head.length : version.length();
    }

    /** Readers that jump about make a copy of any other, so that they never see two versions. */
    @Override
    public boolean isRereadable() {
        return seekable;
    }

    @Override
    public InputStream open(long offset) {
        return new Body(offset);
    }

    @Override
    public Optional<FileHandle> handle() {
        return Optional.of(new FileHandle(name(), address.location(), length(), version + " " + Arrays.hashCode(head)));
    }

    private boolean isWhole() {
        return head.length < HEAD_SIZE;
    }

    private static void requireAtMost(long offset, Response response) throws IOException {
        if (response.position() > offset) {
            throw new IOException("the server sent another part of the file than was asked for");
        }
    }

    /** Reads from the head, and asks the server only for what lies beyond it. */
    private final class Body extends BulkInputStream {
        private long position;
        private @Nullable Response rest;

        Body(long offset) {
            position = offset;
        }

        @Override
        public int read(byte[] into, int start, int length) throws IOException {
            if (position < head.length) {
                int count = (int) Math.min(length, head.length - position);
                System.arraycopy(head, (int) position, into, start, count);
                position += count;
                return count;
            }
            if (rest == null && length() >= 0 && position >= length()) {
                return -1;
            }
            return (rest == null ? request() : rest).read(into, start, length);
        }

        @Override
        public void close() {
            if (rest != null) {
                rest.close();
            }
        }

        private Response request() throws IOException {
            // A stamp may count whole seconds or be missing, so a head that has been used is compared too.
            Response response = Response.get(address, seekable && position > head.length ? position : 0);
            try {
                requireAtMost(position, response);
                if (!response.version().equals(version)
                        || (response.position() == 0 && !Arrays.equals(response.readNBytes(head.length), head))) {
                    throw new IOException(
                            "it changed on the server while it was being read. Run this again, or download it first");
                }
                response.skipNBytes(position - response.position());
            } catch (IOException e) {
                response.close();
                throw e;
            }
            rest = response;
            return response;
        }
    }
}
