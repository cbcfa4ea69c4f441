package dev.avroflow.bytes;

/** Avro's zig-zag integers of variable length. */
public final class Varints {
    /** The most bytes that a long takes. */
    public static final int LONGEST = 10;

    private Varints() {}

    public static void write(Bytes out, long value) {
        byte[] into = out.reserve(LONGEST);
        int at = out.length();
        long bits = (value << 1) ^ (value >> 63);
        if (bits >>> 7 == 0) {
            into[at] = (byte) bits;
            out.setLength(at + 1);
            return;
        }
        long word = (bits & 0xfffffffL) | ((bits & 0xfffffff0000000L) << 4);
        word = (word & 0x00003fff00003fffL) | ((word & 0x0fffc0000fffc000L) << 2);
        word = (word & 0x007f007f007f007fL) | ((word & 0x3f803f803f803f80L) << 1);
        if (bits >>> 56 == 0) {
            int last = (63 - Long.numberOfLeadingZeros(word)) >>> 3;
            Words.putLong(into, at, word | (Words.HIGH_BITS & Words.firstBytes(last)));
            out.setLength(at + last + 1);
        } else {
            Words.putLong(into, at, word | Words.HIGH_BITS);
            into[at + 8] = (byte) (bits >>> 56);
            into[at + 9] = 1;
            out.setLength(at + (bits < 0 ? 10 : 9));
        }
    }

    /** The bytes that the integer takes, or more than {@link #LONGEST} if it is malformed. */
    public static int sizeAt(byte[] bytes, int at) {
        long ends = ~Words.getLong(bytes, at) & Words.HIGH_BITS;
        if (ends != 0) {
            return Words.firstFlagged(ends) + 1;
        }
        return bytes[at + 8] >= 0 ? 9 : (bytes[at + 9] & ~1) == 0 ? LONGEST : LONGEST + 1;
    }

    /** The integer at the position. The array must have {@link Bytes#SLACK} bytes after it. */
    public static long read(byte[] bytes, int at) {
        long word = Words.getLong(bytes, at);
        long ends = ~word & Words.HIGH_BITS;
        long bits = pack(word & (ends ^ (ends - 1)));
        if (ends == 0) {
            bits |= (bytes[at + 8] & 0x7fL) << 56;
            bits |= bytes[at + 8] < 0 ? (long) bytes[at + 9] << 63 : 0;
        }
        return unzigzag(bits);
    }

    /** Joins the low seven bits of each of a word's bytes. */
    public static long pack(long word) {
        long bits = (word & 0x007f007f007f007fL) | ((word & 0x7f007f007f007f00L) >>> 1);
        bits = (bits & 0x00003fff00003fffL) | ((bits & 0x3fff00003fff0000L) >>> 2);
        return (bits & 0xfffffffL) | ((bits & 0x0fffffff00000000L) >>> 4);
    }

    public static long unzigzag(long bits) {
        return (bits >>> 1) ^ -(bits & 1);
    }
}
