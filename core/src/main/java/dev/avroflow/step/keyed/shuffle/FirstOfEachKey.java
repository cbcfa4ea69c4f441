package dev.avroflow.step.keyed.shuffle;

import java.io.IOException;

/** Drops the entries whose keys it remembers, so that fewer reach the next shuffle. */
public final class FirstOfEachKey implements Shuffle {
    private final KeyIndex seen = new KeyIndex(new Entries(), 0);
    private final Shuffle next;
    private final long budget;

    public FirstOfEachKey(Shuffle next, long budget) {
        this.next = next;
        this.budget = Math.min(budget, KeyIndex.LARGEST);
    }

    @Override
    public void add(Entry entry) throws IOException {
        seen.addIfAbsent(entry);
        if (seen.footprint() > budget) {
            flush();
        }
    }

    @Override
    public EntryStream sorted() throws IOException {
        flush();
        return next.sorted();
    }

    private void flush() throws IOException {
        next.addAll(seen.entries().stream());
        seen.clear();
    }
}
