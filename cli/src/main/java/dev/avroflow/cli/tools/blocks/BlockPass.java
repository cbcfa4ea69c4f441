package dev.avroflow.cli.tools.blocks;

import static java.util.Objects.requireNonNull;

import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.avro.container.Block;
import dev.avroflow.avro.container.BlockReader;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.concurrent.Outbox;
import dev.avroflow.concurrent.Pump;
import dev.avroflow.storage.InputFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands the blocks of some files to the workers, a few at a time. What they send is done in the files' order. */
final class BlockPass implements Pump.Feed<BlockPass.Chunk>, Closeable {

    /** Consecutive blocks of one file. The first chunk of each file has none, and stands for its header. */
    record Chunk(Container container, List<Block> blocks, Bytes stored) {}

    private final Iterator<InputFile> files;
    private @Nullable Container container;
    private volatile @Nullable BlockReader reader;

    private BlockPass(List<InputFile> files) {
        this.files = files.iterator();
    }

    /** Runs until the files end or no more is wanted. */
    static void run(
            List<InputFile> files, int threads, Function<Outbox, Pump.Worker<Chunk>> workers, BooleanSupplier satisfied)
            throws IOException {
        try (BlockPass pass = new BlockPass(files)) {
            Pump.run(pass, threads, workers, satisfied);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /** Sends bytes to be written in their turn. */
    static void send(Outbox outbox, Bytes bytes, OutputStream out) {
        outbox.send(() -> {
            try {
                bytes.writeTo(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        Chunk chunk = container == null ? null : nextBlocks(container, requireNonNull(reader));
        if (chunk != null || !files.hasNext()) {
            return chunk;
        }
        close();
        container = Container.of(files.next());
        reader = new BlockReader(container.file(), container.header(), ReadLimits.DEFAULT);
        return new Chunk(container, List.of(), new Bytes(0));
    }

    @Override
    public void close() throws IOException {
        BlockReader open = reader;
        if (open != null) {
            open.close();
        }
    }

    private static @Nullable Chunk nextBlocks(Container from, BlockReader blocks) {
        BlockReader.Group group = blocks.nextGroup();
        return group == null ? null : new Chunk(from, group.blocks(), group.stored());
    }
}
