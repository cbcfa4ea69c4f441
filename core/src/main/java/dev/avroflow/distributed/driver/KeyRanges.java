package dev.avroflow.distributed.driver;

import dev.avroflow.distributed.Pull;
import dev.avroflow.distributed.Workers;
import dev.avroflow.engine.Io;
import dev.avroflow.step.keyed.shuffle.Entry;
import dev.avroflow.step.keyed.shuffle.EntryStream;
import dev.avroflow.step.keyed.shuffle.Packs;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Sends each entry to the part whose range holds its group, so that the parts, one after another, are in key order.
 *
 * @param starts the least group of each part but the first
 */
record KeyRanges(List<byte[]> starts) implements Workers.Router {
    private static final int MOST_HELD = 16 << 20;

    int parts() {
        return starts.size() + 1;
    }

    @Override
    public Iterator<Map.Entry<Integer, byte[]>> route(Iterator<byte[]> packs) {
        if (starts.isEmpty()) {
            return TO_ONE.route(packs);
        }
        Queue<Map.Entry<Integer, byte[]>> ready = new ArrayDeque<>();
        Pull<Map.Entry<Integer, byte[]>> routed = () -> {
            if (ready.isEmpty()) {
                Io.run("shuffle", () -> spread(packs, ready));
            }
            return ready.poll();
        };
        return routed.iterator();
    }

    private void spread(Iterator<byte[]> packs, Queue<Map.Entry<Integer, byte[]>> into) throws IOException {
        Packs.Builder[] parts = new Packs.Builder[parts()];
        Arrays.setAll(parts, part -> new Packs.Builder(0));
        for (long held = 0; held < MOST_HELD && packs.hasNext(); ) {
            byte[] pack = packs.next();
            held += pack.length;
            EntryStream entries = Packs.entriesOf(List.of(pack).iterator());
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                parts[partOf(entry)].add(entry);
            }
        }
        for (int part = 0; part < parts.length; part++) {
            if (parts[part].size() > 0) {
                into.add(Map.entry(part, parts[part].build()));
            }
        }
    }

    private int partOf(Entry entry) {
        int low = 0;
        int high = starts.size();
        int from = entry.keyStart();
        int to = from + entry.groupLength();
        while (low < high) {
            int middle = (low + high) >>> 1;
            byte[] start = starts.get(middle);
            if (Arrays.compareUnsigned(start, 0, start.length, entry.array(), from, to) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
