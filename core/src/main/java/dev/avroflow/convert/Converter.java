package dev.avroflow.convert;

import dev.avroflow.batch.Vector;

/** Copies one value into a vector of another schema, or throws {@code ValueException}. */
@FunctionalInterface
public interface Converter {
    void convert(Vector from, int row, Vector to, int toRow);
}
