package dev.avroflow.cli.tools.blocks;

import dev.avroflow.avro.container.Block;
import dev.avroflow.avro.container.Header;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.cli.console.Console;
import dev.avroflow.cli.console.TerminalText;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Containers;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.config.Option;
import dev.avroflow.error.Secrets;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** {@code repair}. */
public final class Repair extends Tool {
    private static final Option PART = Option.value(
            "o", "PART", "all (the default); prior or after, to the first damage; or report, to write nothing.");

    private enum Part {
        ALL,
        PRIOR,
        AFTER,
        REPORT
    }

    public Repair() {
        super(
                "repair [-o PART] FILE [OUTPUT]",
                "Save the intact blocks of a damaged Avro file, and say what was lost.",
                PART);
    }

    @Override
    protected int run(Call call) throws IOException {
        Part part = call.options().choice(PART, Part.ALL);
        List<String> operands = call.arguments().expect(part == Part.REPORT ? 1 : 2, 2);
        String target = part == Part.REPORT ? "" : operands.get(1);
        Container container = Container.of(call.context().rereadable(call.file(operands.get(0))));
        call.report(target, "Recovering file: " + container.file().name());
        Recovery recovery = new Recovery(container, part, call.console());
        if (part == Part.REPORT) {
            recovery.writeTo(OutputStream.nullOutputStream());
        } else {
            call.write(target, recovery::writeTo);
        }
        call.report(target, recovery.summary());
        if (part != Part.REPORT && recovery.written == 0) {
            call.console().tell("No record was recovered, so " + Secrets.mask(target) + " was not written.");
        }
        return 0;
    }

    /** Writes the blocks that were asked for, and keeps the totals. */
    private static final class Recovery implements Salvage.Findings {
        private final Container container;
        private final Part part;
        private final Console console;
        private final Header header;
        private OutputStream out = OutputStream.nullOutputStream();
        private long blocks;
        private long lostBlocks;
        private long records;
        private long lostRecords;
        private long written;

        Recovery(Container container, Part part, Console console) {
            this.container = container;
            this.part = part;
            this.console = console;
            this.header = Containers.headerLike(container.header(), container.codec());
        }

        boolean writeTo(OutputStream target) throws IOException {
            out = target;
            new Salvage(container).run(this);
            return written > 0;
        }

        @Override
        public void intact(Block block, Bytes stored, boolean markerSound) throws IOException {
            blocks++;
            records += block.records();
            if (!markerSound) {
                console.tell("The marker after the block at offset " + block.offset()
                        + " is damaged; the block's records are whole.");
            }
            boolean wanted = part == Part.ALL || part == (lostBlocks == 0 ? Part.PRIOR : Part.AFTER);
            if (wanted && block.records() > 0) {
                if (written == 0) {
                    header.writeTo(out);
                }
                Bytes framed = new Bytes(block.length() + 64);
                header.frame(block.records(), stored.array(), block.start(), block.length(), framed);
                framed.writeTo(out);
                written += block.records();
            }
        }

        @Override
        public void lost(long start, long end, long claimedRecords, String reason) {
            blocks++;
            lostBlocks++;
            String loss = claimedRecords < 0
                    ? "an unknown number of records"
                    : "at least " + TerminalText.count(claimedRecords, "record");
            console.tell("Corrupt block: " + blocks + ". Lost " + loss + " in "
                    + TerminalText.count(end - start, "byte") + " from offset " + start + ", after "
                    + TerminalText.count(records - lostRecords, "sound record") + ": " + reason + ".");
            records += Math.max(0, claimedRecords);
            lostRecords += Math.max(0, claimedRecords);
        }

        String summary() {
            return "File Summary: \n  Number of blocks: " + blocks + " Number of corrupt blocks: " + lostBlocks
                    + "\n  Number of records: " + records + " Number of corrupt records: " + lostRecords + "\n"
                    + (part == Part.REPORT ? "" : "  Number of records written " + written + "\n");
        }
    }
}
