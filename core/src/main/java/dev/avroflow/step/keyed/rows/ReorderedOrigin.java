package dev.avroflow.step.keyed.rows;

import dev.avroflow.batch.Origin;

/** The origin of rows that a keyed step has put in a new order, so that each may have another source. */
public abstract class ReorderedOrigin implements Origin {
    @Override
    public abstract String source(int row);

    @Override
    public abstract String unit(int row);

    @Override
    public String source() {
        return source(0);
    }

    @Override
    public String unit() {
        return unit(0);
    }

    @Override
    public long rank(int row) {
        return row + 1L;
    }
}
