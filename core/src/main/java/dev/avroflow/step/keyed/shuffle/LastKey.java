package dev.avroflow.step.keyed.shuffle;

import dev.avroflow.bytes.Bytes;
import java.util.Arrays;

/** Tells where a key, or a group, changes in a run of entries. */
public final class LastKey {
    private final Bytes last = new Bytes();
    private boolean any;

    /** Whether the entry's whole key differs from the one before. */
    public boolean isNewKey(Entry entry) {
        return changesTo(entry, entry.keyLength());
    }

    /** Whether the entry's group differs from the one before. */
    public boolean isNewGroup(Entry entry) {
        return changesTo(entry, entry.groupLength());
    }

    private boolean changesTo(Entry entry, int length) {
        int start = entry.keyStart();
        if (any && Arrays.equals(last.array(), 0, last.length(), entry.array(), start, start + length)) {
            return false;
        }
        any = true;
        last.setLength(0);
        last.put(entry.array(), start, length);
        return true;
    }
}
