package dev.avroflow.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Numbers names in the order that they are added, and finds them by their UTF-8 without making a string. */
public final class NameTable implements Serializable {
    // Which slot a name takes never shows, so a random seed costs nothing and keeps chains short for any input.
    private static final long SEED = System.nanoTime() | 1;

    private final List<byte[]> names = new ArrayList<>();
    private int[] slots = new int[8];

    public static NameTable of(List<String> distinctNames) {
        NameTable table = new NameTable();
        distinctNames.forEach(table::add);
        return table;
    }

    public int size() {
        return names.size();
    }

    public String name(int number) {
        return new String(names.get(number), 0, names.get(number).length - Long.BYTES, UTF_8);
    }

    /** The name's number, or -1. The array must have {@link Bytes#SLACK} bytes after the range. */
    public int find(byte[] text, int start, int length) {
        return slots[slotOf(text, start, length)] - 1;
    }

    /** The name's number, which is the next one if the name is new. */
    public int add(String name) {
        Bytes bytes = new Bytes().put(name);
        return add(bytes.array(), 0, bytes.length());
    }

    public int add(byte[] text, int start, int length) {
        int slot = slotOf(text, start, length);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        names.add(Arrays.copyOfRange(text, start, start + length + Long.BYTES));
        slots[slot] = names.size();
        if (2 * names.size() > slots.length) {
            slots = new int[2 * slots.length];
            for (int i = 0; i < names.size(); i++) {
                slots[slotOf(names.get(i), 0, names.get(i).length - Long.BYTES)] = i + 1;
            }
        }
        return names.size() - 1;
    }

    /** Whether two ranges of one length are equal. Both arrays must have a word after them. */
    public static boolean same(byte[] a, int startA, byte[] b, int startB, int length) {
        int done = 0;
        for (; length - done >= 8; done += 8) {
            if (Words.getLong(a, startA + done) != Words.getLong(b, startB + done)) {
                return false;
            }
        }
        return ((Words.getLong(a, startA + done) ^ Words.getLong(b, startB + done)) & Words.firstBytes(length - done))
                == 0;
    }

    private int slotOf(byte[] text, int start, int length) {
        long hash = SEED + length;
        int done = 0;
        for (; length - done >= 8; done += 8) {
            hash = mix(hash ^ Words.getLong(text, start + done));
        }
        int slot = (int) mix(hash ^ (Words.getLong(text, start + done) & Words.firstBytes(length - done)));
        for (; ; slot++) {
            slot &= slots.length - 1;
            if (slots[slot] == 0) {
                return slot;
            }
            byte[] name = names.get(slots[slot] - 1);
            if (name.length - Long.BYTES == length && same(name, 0, text, start, length)) {
                return slot;
            }
        }
    }

    private static long mix(long word) {
        return Math.multiplyHigh(word, 0x9e3779b97f4a7c15L) ^ (word * 0x9e3779b97f4a7c15L);
    }

    /** The slots follow from the seed, which another process does not share. */
    private Object writeReplace() {
        return new Sent(IntStream.range(0, size()).mapToObj(this::name).toList());
    }

    private record Sent(List<String> names) implements Serializable {
        private Object readResolve() {
            return of(names);
        }
    }
}
