package dev.avroflow.cli.tools.blocks;

import dev.avroflow.avro.container.Block;
import dev.avroflow.avro.container.Codec;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.concurrent.Pump;
import dev.avroflow.storage.InputFile;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** {@code count}. Blocks are inflated, which checks their checksums, but records are not decoded. */
public final class Count extends Tool {
    public Count() {
        super("count FILE...|-", "Print the number of records in Avro files and folders.");
    }

    @Override
    protected int wrongCountExitCode() {
        return 0;
    }

    @Override
    protected int run(Call call) throws IOException {
        List<InputFile> files = call.files(call.arguments().expect(1, Integer.MAX_VALUE));
        AtomicLong total = new AtomicLong();
        BlockPass.run(files, call.context().threads(), outbox -> new Counter(total), () -> false);
        call.console().print(total + "\n");
        return 0;
    }

    private static final class Counter implements Pump.Worker<BlockPass.Chunk> {
        private final AtomicLong total;
        private final Bytes content = new Bytes();
        private String validSchema = "";

        Counter(AtomicLong total) {
            this.total = total;
        }

        @Override
        public void read(BlockPass.Chunk chunk) {
            Container container = chunk.container();
            if (chunk.blocks().isEmpty() && !container.header().schemaJson().equals(validSchema)) {
                container.schema();
                validSchema = container.header().schemaJson();
            }
            for (Block block : chunk.blocks()) {
                if (block.records() == 0) {
                    container.requireEmpty(block, chunk.stored());
                } else if (container.codec() != Codec.NULL) {
                    container.inflate(block, chunk.stored(), content);
                }
                total.addAndGet(block.records());
            }
        }
    }
}
