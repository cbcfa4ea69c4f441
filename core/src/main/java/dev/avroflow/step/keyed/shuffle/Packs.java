package dev.avroflow.step.keyed.shuffle;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Entries packed into arrays, so that they travel between processes without an object for each. A pack starts with a label. */
public final class Packs {
    private Packs() {}

    /** A pack that is being filled. */
    public static final class Builder {
        private final Bytes bytes = new Bytes();

        public Builder(int label) {
            Words.putInt(bytes.reserve(Integer.BYTES), 0, label);
            bytes.setLength(Integer.BYTES);
        }

        public void add(Entry entry) {
            entry.copyTo(bytes);
        }

        /** The bytes of the entries. */
        public int size() {
            return bytes.length() - Integer.BYTES;
        }

        /** The pack, which ends with the slack that a reader of entries needs. */
        public byte[] build() {
            return Arrays.copyOf(bytes.array(), bytes.length() + Bytes.SLACK);
        }
    }

    public static int labelOf(byte[] pack) {
        return Words.getInt(pack, 0);
    }

    /** The entries of one pack after another. */
    public static EntryStream entriesOf(Iterator<byte[]> packs) {
        return new EntryStream() {
            private final Entry view = new Entry();
            private byte[] pack = {};
            private int at;

            @Override
            public @Nullable Entry next() {
                while (at >= pack.length - Bytes.SLACK) {
                    if (!packs.hasNext()) {
                        return null;
                    }
                    pack = packs.next();
                    at = Integer.BYTES;
                }
                at += view.pointAt(pack, at).size();
                return view;
            }
        };
    }
}
