package dev.avroflow.connector;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A target that keeps nothing of its own: it hands each encoded batch to code, in order. */
public record MemoryTarget<P>(String name, Supplier<Encoder<P>> encoders, Consumer<P> consumer) implements Target<P> {
    /** Hands on the batches themselves. */
    public static MemoryTarget<Batch> ofBatches(String name, Consumer<Batch> consumer) {
        return new MemoryTarget<>(name, () -> (batch, refusals) -> batch, consumer);
    }

    @Override
    public boolean canTakeBack() {
        return false;
    }

    @Override
    public Encoder<P> encoder() {
        return encoders.get();
    }

    @Override
    public void write(P part, Refusals refusals) {
        consumer.accept(part);
    }

    @Override
    public void prepare(Refusals refusals) {}

    @Override
    public void commit() {}

    @Override
    public void close() {}
}
