package dev.avroflow.parquet.read;

import dev.avroflow.bytes.Bytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads DELTA_LENGTH_BYTE_ARRAY, and DELTA_BYTE_ARRAY, in which each value starts with a part of the one before. */
final class DeltaBytes implements ValueDecoders.Decoder {
    private final Bytes page;
    private final int width;
    private final @Nullable Deltas prefixes;
    private final Deltas lengths;
    private final Bytes value = new Bytes();
    private int at;

    /** The width is that of each value, or negative if they may differ. */
    DeltaBytes(Bytes page, int start, boolean prefixed, int width) throws IOException {
        this.page = page;
        this.width = width;
        prefixes = prefixed ? new Deltas(page, start) : null;
        int lengthsStart = prefixed ? Deltas.endOf(page, start) : start;
        lengths = new Deltas(page, lengthsStart);
        at = Deltas.endOf(page, lengthsStart);
    }

    @Override
    public void read(int count, Values into) throws IOException {
        for (int i = 0; i < count; i++) {
            int prefix = prefixes == null ? 0 : (int) prefixes.next();
            int length = (int) lengths.next();
            if (prefix < 0
                    || prefix > value.length()
                    || length < 0
                    || length > page.length() - at
                    || (width >= 0 && prefix + length != width)) {
                throw new IOException("a value has an impossible length");
            }
            value.setLength(prefix);
            value.put(page.array(), at, length);
            at += length;
            into.add(value.array(), 0, value.length());
        }
    }
}
