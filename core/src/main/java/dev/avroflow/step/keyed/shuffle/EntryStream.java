package dev.avroflow.step.keyed.shuffle;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Entries, one after another. */
@FunctionalInterface
public interface EntryStream {
    /** The next entry, which is valid until the next call; null after the last, however often it is asked. */
    @Nullable
    Entry next() throws IOException;
}
