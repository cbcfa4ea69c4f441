package dev.avroflow.parquet.read;

import dev.avroflow.bytes.Bytes;
import java.util.Arrays;

/** Values of one column as it stores them: the bits of numbers, or runs of bytes. */
final class Values {
    /** The bits of each number, or where each run ends in the heap. */
    long[] words;

    int count;
    final Bytes heap;

    Values(int capacity, int bytes) {
        words = new long[capacity];
        heap = new Bytes(bytes);
    }

    /** Makes room for more values and returns {@link #words}. */
    long[] reserve(int more) {
        if (more > words.length - count) {
            words = Arrays.copyOf(words, Math.max(count + more, 2 * count));
        }
        return words;
    }

    /** Adds a run of bytes, for which there is room. */
    void add(byte[] bytes, int start, int length) {
        words[count++] = heap.put(bytes, start, length).length();
    }

    int start(int index) {
        return index == 0 ? 0 : (int) words[index - 1];
    }

    int length(int index) {
        return (int) words[index] - start(index);
    }
}
