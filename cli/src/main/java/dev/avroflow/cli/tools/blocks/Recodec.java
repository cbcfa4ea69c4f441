package dev.avroflow.cli.tools.blocks;

import dev.avroflow.avro.ContainerEncoding;
import dev.avroflow.avro.container.Block;
import dev.avroflow.avro.container.Codec;
import dev.avroflow.avro.container.Header;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Containers;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.concurrent.Outbox;
import dev.avroflow.concurrent.Pump;
import dev.avroflow.storage.InputFile;
import java.io.OutputStream;
import java.util.List;

/** {@code recodec}. */
public final class Recodec extends Tool {
    /** Blocks that were well compressed may grow a great deal, so they are sent on before their chunk is done. */
    private static final int MOST_HELD = 512 << 10;

    public Recodec() {
        super(
                "recodec [OPTIONS] [FILE|- [OUTPUT|-]]",
                "Change the codec of an Avro file; without --codec, to null.",
                Containers.CODEC,
                Containers.LEVEL);
    }

    @Override
    protected int run(Call call) {
        call.arguments().expect(0, 2);
        ContainerEncoding.Compression compression = Containers.compression(call.options(), Codec.NULL);
        InputFile file = call.file(call.arguments().operandOrStream(0));
        Header header = Containers.headerLike(Container.of(file).header(), compression.codec());
        call.write(call.arguments().operandOrStream(1), out -> {
            header.writeTo(out);
            BlockPass.run(
                    List.of(file),
                    call.context().threads(),
                    outbox -> worker(outbox, header, compression, out),
                    () -> false);
            return true;
        });
        return 0;
    }

    private static Pump.Worker<BlockPass.Chunk> worker(
            Outbox outbox, Header header, ContainerEncoding.Compression compression, OutputStream out) {
        Bytes content = new Bytes();
        Bytes stored = new Bytes();
        return chunk -> {
            if (chunk.blocks().isEmpty()) {
                chunk.container().schema();
            }
            Bytes blocks = new Bytes(chunk.stored().length());
            for (Block block : chunk.blocks()) {
                if (block.records() == 0) {
                    chunk.container().requireEmpty(block, chunk.stored());
                    continue;
                }
                stored.setLength(0);
                compression
                        .codec()
                        .deflate(
                                chunk.container().inflate(block, chunk.stored(), content), compression.level(), stored);
                header.frame(block.records(), stored.array(), 0, stored.length(), blocks);
                if (blocks.length() > MOST_HELD) {
                    BlockPass.send(outbox, blocks, out);
                    blocks = new Bytes(chunk.stored().length());
                }
            }
            BlockPass.send(outbox, blocks, out);
        };
    }
}
