package dev.avroflow.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Utf8;
import java.util.Arrays;

/**
 * Strings (always valid UTF-8), bytes and fixed values, as ranges of a heap. A reader makes its input the heap, so
 * that values stay where they were read.
 */
public final class BytesVector extends Vector {
    private final Bytes heap;
    private long[] ranges;

    public BytesVector(int capacity, Bytes heap) {
        this(new long[capacity], heap);
    }

    private BytesVector(long[] ranges, Bytes heap) {
        super(ranges.length);
        this.ranges = ranges;
        this.heap = heap;
    }

    public Bytes heap() {
        return heap;
    }

    /** The array that {@link #start} and {@link #length} refer to. */
    public byte[] array() {
        return heap.array();
    }

    public int start(int row) {
        return (int) ranges[row];
    }

    public int length(int row) {
        return (int) (ranges[row] >>> 32);
    }

    public String getString(int row) {
        return new String(array(), start(row), length(row), UTF_8);
    }

    public byte[] copyBytes(int row) {
        return Arrays.copyOfRange(array(), start(row), start(row) + length(row));
    }

    /** Points the row at bytes that are in the heap already. */
    public void setView(int row, int start, int length) {
        ranges[row] = pair(start, length);
    }

    /** Points the row at what has been put in the heap since it had the length {@code start}. */
    public void setFrom(int row, int start) {
        setView(row, start, heap.length() - start);
    }

    public void setCopy(int row, byte[] bytes, int start, int length) {
        setView(row, heap.length(), length);
        heap.put(bytes, start, length);
    }

    public void setCopy(int row, byte[] bytes) {
        setCopy(row, bytes, 0, bytes.length);
    }

    /** Sets the row to another vector's value, copying it only if that has another heap. */
    public void set(int row, BytesVector from, int fromRow) {
        if (from.heap == heap) {
            ranges[row] = from.ranges[fromRow];
        } else {
            setCopy(row, from.array(), from.start(fromRow), from.length(fromRow));
        }
    }

    public void setString(int row, String text) {
        setCopy(row, Utf8.encode(text));
    }

    @Override
    void resize(int capacity) {
        ranges = Arrays.copyOf(ranges, capacity);
    }

    @Override
    Vector gatherValues(int[] rows, int count) {
        return new BytesVector(gatherLongs(ranges, rows, count), heap);
    }
}
