package dev.avroflow.profile;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.ListVector;
import dev.avroflow.batch.Vector;
import java.util.List;

/** Counts the items of collections, or the bytes of texts. */
final class Lengths implements Summary {
    private final Histogram histogram = new Histogram(true);

    @Override
    public void add(Vector vector, int[] rows, int count) {
        double[] lengths = new double[count];
        for (int i = 0; i < count; i++) {
            lengths[i] =
                    vector instanceof ListVector list ? list.length(rows[i]) : ((BytesVector) vector).length(rows[i]);
        }
        histogram.add(lengths, count);
    }

    @Override
    public void merge(Summary other) {
        histogram.merge(((Lengths) other).histogram);
    }

    @Override
    public FieldProfile.Measure measure() {
        return FieldProfile.Measure.LENGTH;
    }

    @Override
    public List<FieldProfile.Bin> histogram() {
        return histogram.bins(start -> Long.toString((long) start));
    }
}
