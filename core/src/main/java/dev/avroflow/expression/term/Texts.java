package dev.avroflow.expression.term;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.bytes.Words;
import java.util.Arrays;

/** Works on UTF-8 where it lies. */
public final class Texts {
    private Texts() {}

    public static boolean equal(BytesVector a, int i, BytesVector b, int j) {
        return a.length(i) == b.length(j) && occursAt(a.array(), a.start(i), b, j);
    }

    /** Whether the part's bytes are those of the array from {@code at} on. The array must be long enough. */
    public static boolean occursAt(byte[] text, int at, BytesVector part, int row) {
        int length = part.length(row);
        int start = part.start(row);
        return length < Long.BYTES
                ? ((Words.getLong(text, at) ^ Words.getLong(part.array(), start)) & Words.firstBytes(length)) == 0
                : Arrays.equals(text, at, at + length, part.array(), start, start + length);
    }
}
