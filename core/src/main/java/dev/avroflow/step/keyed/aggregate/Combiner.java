package dev.avroflow.step.keyed.aggregate;

import dev.avroflow.step.keyed.shuffle.Entries;
import dev.avroflow.step.keyed.shuffle.Entry;
import dev.avroflow.step.keyed.shuffle.EntryStream;
import dev.avroflow.step.keyed.shuffle.FirstOfEachKey;
import dev.avroflow.step.keyed.shuffle.KeyIndex;
import dev.avroflow.step.keyed.shuffle.Shuffle;
import java.io.IOException;

/** Merges the workers' entries in hash tables, and passes them on to be sorted only when a table is full. */
final class Combiner implements Shuffle {
    private final Grouping grouping;
    private final Shuffle distinctValues;
    private final Shuffle sorter;
    private final long budget;
    private final KeyIndex index = new KeyIndex(new Entries(), 0);
    private Groups groups;

    /** A combiner whose tables each hold about so many bytes. */
    Combiner(Grouping grouping, Shuffle sorter, long budget) {
        this.grouping = grouping;
        this.sorter = sorter;
        this.budget = Math.min(budget, KeyIndex.LARGEST);
        this.distinctValues = new FirstOfEachKey(sorter, budget);
        this.groups = new Groups(grouping, index.entries());
    }

    @Override
    public void add(Entry entry) throws IOException {
        if (entry.tag() == Grouping.DISTINCT_VALUE) {
            distinctValues.add(entry);
            return;
        }
        int group = index.findOrExpect(entry.array(), entry.keyStart(), entry.keyLength());
        groups.mergeStates(group >= 0 ? group : groups.open(entry), entry);
        if (index.footprint() + groups.footprint() > budget) {
            flush();
        }
    }

    @Override
    public EntryStream sorted() throws IOException {
        flush();
        return distinctValues.sorted();
    }

    private void flush() throws IOException {
        groups.writeTo(sorter);
        index.clear();
        groups = new Groups(grouping, index.entries());
    }
}
