package dev.avroflow.connector;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;

/** Encodes a batch row by row into one run of bytes, taking back what it wrote of a refused row. */
public final class RowEncoder implements Encoder<Bytes> {
    private static final int MOST_RESERVED = 8 << 20;

    private final ValueAction<Bytes> action;
    private double bytesPerRow = 16;

    public RowEncoder(ValueAction<Bytes> action) {
        this.action = action;
    }

    @Override
    public Bytes encode(Batch batch, Refusals refusals) {
        Bytes out = new Bytes((int) Math.min(MOST_RESERVED, 1.05 * bytesPerRow * batch.size() + 256));
        Vector columns = batch.columns();
        for (int row = 0; row < batch.size(); row++) {
            int start = out.length();
            try {
                action.run(out, columns, row);
            } catch (ValueException refusal) {
                out.setLength(start);
                refusals.refuse(batch, row, refusal);
            }
        }
        bytesPerRow = out.length() / (double) Math.max(1, batch.size());
        return out;
    }
}
