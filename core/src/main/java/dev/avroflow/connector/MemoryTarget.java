package dev.avroflow.connector;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A target that keeps nothing of its own: it hands each encoded batch to code, in order.
 *
 * @param canTakeBack whether that code starts afresh when the target is begun again
 */
public record MemoryTarget<P>(String name, Supplier<Encoder<P>> encoders, Consumer<P> consumer, boolean canTakeBack)
        implements Target<P> {
    public MemoryTarget(String name, Supplier<Encoder<P>> encoders, Consumer<P> consumer) {
        this(name, encoders, consumer, false);
    }

    /** Hands on the batches themselves. */
    public static MemoryTarget<Batch> ofBatches(String name, Consumer<Batch> consumer) {
        return new MemoryTarget<>(name, () -> (batch, refusals) -> batch, consumer);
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
