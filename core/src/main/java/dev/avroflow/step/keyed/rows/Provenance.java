package dev.avroflow.step.keyed.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Origin;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.connector.Context;
import dev.avroflow.json.write.RecordText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a row's source and position with it through a shuffle, and where rejects are collected also its record as it
 * came in. Threads may share it.
 */
public final class Provenance {
    private record Source(String name, String unit) {}

    private final boolean keepsText;
    private final Map<Source, Integer> numbers = new HashMap<>();
    private final List<Source> sources = new ArrayList<>();

    public Provenance(Context context) {
        keepsText = context.collectsRejects();
    }

    /** A writer for one worker. */
    public Writer writer() {
        return new Writer();
    }

    /** Passes over what a writer wrote. */
    public static void skip(VarintReader in) {
        in.readLong();
        in.readLong();
        in.skip(in.readInt());
    }

    /** The origin of rows that were written at the positions, each of which is moved on. */
    public Origin read(Bytes heap, int[] positions) {
        int[] starts = positions.clone();
        VarintReader in = new VarintReader();
        for (int row = 0; row < positions.length; row++) {
            skip(in.pointAt(heap.array(), positions[row]));
            positions[row] = in.position();
        }
        return new Carried(heap, starts);
    }

    private synchronized int numberOf(Source source) {
        Integer number = numbers.putIfAbsent(source, sources.size());
        if (number != null) {
            return number;
        }
        sources.add(source);
        return sources.size() - 1;
    }

    private synchronized Source sourceOf(int number) {
        return sources.get(number);
    }

    /** Writes where rows came from. */
    public final class Writer {
        private final RecordText records = new RecordText();
        private final Bytes text = new Bytes();
        private Source source = new Source("", "");
        private int number = -1;

        public void write(Bytes out, Batch batch, int row) {
            Origin origin = batch.origin();
            int asRead = batch.rowAsRead(row);
            String name = origin.source(asRead);
            String unit = origin.unit(asRead);
            if (number < 0 || !name.equals(source.name()) || !unit.equals(source.unit())) {
                source = new Source(name, unit);
                number = numberOf(source);
            }
            Varints.write(out, number);
            Varints.write(out, origin.position(asRead));
            if (keepsText) {
                text.setLength(0);
                records.write(text, batch.asRead(), asRead);
                Varints.write(out, text.length());
                out.put(text);
            } else {
                out.put(0);
            }
        }
    }

    private final class Carried extends ReorderedOrigin {
        private final Bytes heap;
        private final int[] starts;

        Carried(Bytes heap, int[] starts) {
            this.heap = heap;
            this.starts = starts;
        }

        @Override
        public String source(int row) {
            return sourceOf(at(row).readInt()).name();
        }

        @Override
        public String unit(int row) {
            return sourceOf(at(row).readInt()).unit();
        }

        @Override
        public long position(int row) {
            VarintReader in = at(row);
            in.readLong();
            return in.readLong();
        }

        @Override
        public String text(int row) {
            VarintReader in = at(row);
            in.readLong();
            in.readLong();
            int length = in.readInt();
            return new String(in.array(), in.position(), length, UTF_8);
        }

        private VarintReader at(int row) {
            return new VarintReader().pointAt(heap.array(), starts[row]);
        }
    }
}
