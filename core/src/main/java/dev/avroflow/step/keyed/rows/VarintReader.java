package dev.avroflow.step.keyed.rows;

import dev.avroflow.bytes.Varints;

/** Reads the integers that {@link Varints} wrote, and the runs of bytes between them. */
public final class VarintReader {
    private byte[] array = {};
    private int position;

    public VarintReader pointAt(byte[] bytes, int start) {
        array = bytes;
        position = start;
        return this;
    }

    public byte[] array() {
        return array;
    }

    public int position() {
        return position;
    }

    public long readLong() {
        return Varints.read(array, skip(Varints.sizeAt(array, position)));
    }

    public int readInt() {
        return (int) readLong();
    }

    /** Moves on, and returns where it was. */
    public int skip(int length) {
        position += length;
        return position - length;
    }
}
