package dev.avroflow.parquet.read;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.bytes.Words;
import java.io.IOException;

/** Reads the DELTA_BINARY_PACKED encoding one number at a time, so that no count in it is trusted with memory. */
final class Deltas {
    private final byte[] bytes;
    private final int end;
    private final int miniblocks;
    private final int miniblockSize;
    private int at;
    private long left;
    private long value;
    private boolean started;

    private long leastDelta;
    private int nextWidth;
    private int widthsEnd;
    private int width;
    private int leftInMiniblock;
    private long bitPosition;

    /** Reads a page from the start on. */
    Deltas(Bytes page, int start) throws IOException {
        bytes = page.array();
        end = page.length();
        at = start;
        long blockSize = unsigned();
        long parts = unsigned();
        if (blockSize <= 0
                || blockSize > Integer.MAX_VALUE
                || parts <= 0
                || blockSize % parts != 0
                || blockSize / parts % 8 != 0) {
            throw malformed();
        }
        miniblocks = (int) parts;
        miniblockSize = (int) (blockSize / parts);
        left = unsigned();
        value = Varints.unzigzag(unsigned());
    }

    /** Where the numbers end that begin at the start. */
    static int endOf(Bytes page, int start) throws IOException {
        Deltas deltas = new Deltas(page, start);
        for (long left = deltas.left; left > 1; left -= deltas.miniblockSize) {
            deltas.beginMiniblock();
        }
        return deltas.at;
    }

    /** Sums wrap around, so a number of 32 bits is the lower half of the result. */
    long next() throws IOException {
        if (left-- <= 0) {
            throw new IOException("a page has fewer values than its header says");
        }
        if (!started) {
            started = true;
            return value;
        }
        if (leftInMiniblock == 0) {
            beginMiniblock();
        }
        if (bitPosition + width > 8L * end) {
            throw malformed();
        }
        int first = (int) (bitPosition >>> 3);
        int shift = (int) (bitPosition & 7);
        long bits = Words.getLong(bytes, first) >>> shift;
        if (shift + width > Long.SIZE) {
            bits |= (long) bytes[first + Long.BYTES] << (Long.SIZE - shift);
        }
        bitPosition += width;
        leftInMiniblock--;
        value += leastDelta + (width == Long.SIZE ? bits : bits & ((1L << width) - 1));
        return value;
    }

    private void beginMiniblock() throws IOException {
        if (nextWidth == widthsEnd) {
            leastDelta = Varints.unzigzag(unsigned());
            if (miniblocks > end - at) {
                throw malformed();
            }
            nextWidth = at;
            at += miniblocks;
            widthsEnd = at;
        }
        width = bytes[nextWidth++] & 0xff;
        if (width > Long.SIZE) {
            throw malformed();
        }
        bitPosition = 8L * at;
        leftInMiniblock = miniblockSize;
        // Some writers leave out the padding of the last one.
        at = (int) Math.min(end, at + (long) width * miniblockSize / 8);
    }

    private long unsigned() throws IOException {
        int size = at < end ? Varints.sizeAt(bytes, at) : 0;
        if (size == 0 || size > Varints.LONGEST || size > end - at) {
            throw malformed();
        }
        long signed = Varints.read(bytes, at);
        at += size;
        return (signed << 1) ^ (signed >> 63);
    }

    private static IOException malformed() {
        return new IOException("a page's deltas are malformed");
    }
}
