package dev.avroflow.avro.container;

import dev.avroflow.avro.binary.Malformed;
import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.DataException;
import dev.avroflow.storage.InputFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a container's blocks in order, checking their framing. It ends only where a block ends. */
public final class BlockReader implements Closeable {
    private final InputFile file;
    private final byte[] sync;
    private final ReadLimits limits;
    private final FrameStream in;
    private long blocks;
    private long records;

    /** Starts at the first block. */
    public BlockReader(InputFile file, Header header, ReadLimits limits) {
        this.file = file;
        this.sync = header.sync();
        this.limits = limits;
        try {
            in = new FrameStream(file.open(header.size()), header.size(), file.length());
        } catch (IOException e) {
            throw DataException.cannot("read " + file.name(), e);
        }
    }

    /** Where the next block starts. */
    public long offset() {
        return in.offset();
    }

    /** Appends the next block's stored bytes to the buffer and describes it, or returns null after the last. */
    public @Nullable Block next(Bytes buffer) {
        long offset = in.offset();
        try {
            if (in.atEnd()) {
                if (offset < file.length()) {
                    throw new EOFException();
                }
                return null;
            }
            long count = in.readLong();
            if (count < 0 || records + count < 0) {
                throw new Malformed("it claims " + count + " records");
            }
            int length = in.readLength(limits.blockSize());
            int start = buffer.length();
            in.read(length + Header.SYNC_SIZE, buffer);
            if (!Arrays.equals(buffer.array(), start + length, buffer.length(), sync, 0, sync.length)) {
                throw new Malformed("the sync marker after it is not the header's");
            }
            records += count;
            return new Block(++blocks, offset, records - count, count, start, length);
        } catch (EOFException e) {
            throw Block.damaged(file.name(), blocks + 1, offset, "the file is cut short inside it");
        } catch (Malformed e) {
            throw Block.damaged(file.name(), blocks + 1, offset, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw DataException.cannot("read " + file.name() + " at offset " + offset, e);
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
