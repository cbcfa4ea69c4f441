package dev.avroflow.parquet.page;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.bytes.Words;
import java.io.IOException;
import java.util.Arrays;

/** Reads what {@link RunEncoder} writes, a few numbers at a time. */
public final class RunDecoder {
    private final byte[] bytes;
    private final int end;
    private final int bits;
    private int nextRun;
    private long left;
    private boolean packed;
    private int repeated;
    private long bitPosition;

    /** Reads the range of a page. */
    public RunDecoder(Bytes page, int start, int end, int bits) throws IOException {
        if (start > end || end > page.length() || bits < 0 || bits > Integer.SIZE) {
            throw new IOException("a page's runs are malformed");
        }
        this.bytes = page.array();
        this.nextRun = start;
        this.end = end;
        this.bits = bits;
    }

    public void read(int[] into, int start, int count) throws IOException {
        long mask = (1L << bits) - 1;
        for (int at = start, stop = start + count; at < stop; ) {
            while (left == 0) {
                beginRun();
            }
            int until = at + (int) Math.min(left, stop - at);
            left -= until - at;
            if (packed) {
                long position = bitPosition;
                for (int i = at; i < until; i++, position += bits) {
                    into[i] = (int) ((Words.getLong(bytes, (int) (position >>> 3)) >>> (position & 7)) & mask);
                }
                bitPosition = position;
            } else {
                Arrays.fill(into, at, until, repeated);
            }
            at = until;
        }
    }

    private void beginRun() throws IOException {
        int size = nextRun < end ? Varints.sizeAt(bytes, nextRun) : 0;
        if (size == 0 || size > 5 || size > end - nextRun) {
            throw new IOException("a page has fewer values than its header says");
        }
        long header = Varints.pack(Words.getLong(bytes, nextRun) & Words.firstBytes(size));
        int content = nextRun + size;
        packed = (header & 1) != 0;
        left = header >>> 1;
        if (packed) {
            // Some writers leave out the padding of the last group.
            int length = (int) Math.min(left * bits, end - content);
            left = bits == 0 ? left * 8 : length * 8L / bits;
            bitPosition = content * 8L;
            nextRun = content + length;
        } else {
            repeated = (int) (Words.getLong(bytes, content) & Words.firstBytes((bits + 7) / 8));
            nextRun = content + (bits + 7) / 8;
            left = nextRun > end ? 0 : left;
        }
    }
}
