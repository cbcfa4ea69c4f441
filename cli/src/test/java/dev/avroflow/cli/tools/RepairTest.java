package dev.avroflow.cli.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.avro.container.Block;
import dev.avroflow.avro.container.BlockReader;
import dev.avroflow.avro.container.Header;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.cli.Cli;
import dev.avroflow.storage.InputFile;
import dev.avroflow.storage.MemoryFile;
import dev.avroflow.testing.Apache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
    private static final Schema ROW = Apache.row("id: 'long'", "name: 'string'");

    @TempDir
    Path folder;

    private byte[] whole;
    private List<String> records;
    private final List<Block> blocks = new ArrayList<>();

    private void write(String codec) throws IOException {
        Path file = Apache.write(
                folder.resolve("a.avro"),
                ROW,
                IntStream.range(0, 400)
                        .mapToObj(i -> Apache.record(ROW, (long) i, "row " + i))
                        .toList(),
                codec,
                400);
        whole = Files.readAllBytes(file);
        records = Apache.records(file);
        InputFile input = new MemoryFile("a", whole);
        try (BlockReader reader = new BlockReader(input, Header.read(input, ReadLimits.DEFAULT), ReadLimits.DEFAULT)) {
            for (Block block = reader.next(new Bytes()); block != null; block = reader.next(new Bytes())) {
                blocks.add(block);
            }
        }
    }

    private int start(int block) {
        return block == blocks.size() ? whole.length : (int) blocks.get(block).offset();
    }

    private List<String> recordsOf(IntPredicate kept) {
        return IntStream.range(0, blocks.size())
                .filter(kept)
                .mapToObj(blocks::get)
                .flatMap(block -> records.stream().skip(block.recordsBefore()).limit(block.records()))
                .toList();
    }

    private List<String> repaired(byte[] damaged, String part) throws IOException {
        byte[] output = Cli.pipe(damaged, "repair", "-o", part, "-", "-").ok().bytes();
        return output.length == 0 ? List.of() : Apache.records(Files.write(folder.resolve("out.avro"), output));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "snappy", "deflate"})
    void everyBlockOutsideTheDamageIsRecovered(String codec) throws IOException {
        write(codec);
        Random random = new Random(1);
        for (int round = 0; round < 120; round++) {
            int from = random.nextInt(start(0), whole.length);
            int to = Math.min(whole.length, from + random.nextInt(1, 700));
            Bytes damaged = new Bytes().put(whole, 0, from);
            // A range is zeroed, overwritten, or dropped.
            byte[] filler = new byte[round % 3 == 2 ? 0 : to - from];
            if (round % 3 == 1) {
                random.nextBytes(filler);
            }
            List<String> recovered = repaired(
                    damaged.put(filler).put(whole, to, whole.length - to).toArray(), "all");
            Set<String> missing = new HashSet<>(recordsOf(block -> start(block + 1) <= from || start(block) >= to));
            recovered.forEach(missing::remove);
            assertThat(missing).as("round " + round).isEmpty();
            if (codec.equals("snappy")) {
                assertThat(recovered)
                        .isEqualTo(records.stream()
                                .filter(new HashSet<>(recovered)::contains)
                                .toList());
            }
        }
    }

    @Test
    void theLossIsReportedAndEitherSideCanBeChosen() throws IOException {
        write("snappy");
        whole[start(3) + 20] ^= 1;
        assertThat(repaired(whole, "all")).isEqualTo(recordsOf(block -> block != 3));
        assertThat(repaired(whole, "prior")).isEqualTo(recordsOf(block -> block < 3));
        assertThat(repaired(whole, "after")).isEqualTo(recordsOf(block -> block > 3));
        Cli report = Cli.pipe(whole, "repair", "-o", "report", "-").ok();
        long lost = blocks.get(3).records();
        assertThat(report.err()).contains("Corrupt block: 4", lost + " records", "offset " + start(3));
        assertThat(report.out())
                .contains("Number of corrupt blocks: 1", "Number of records: 400 Number of corrupt records: " + lost);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "snappy"})
    void aDamagedMarkerCostsNothing(String codec) throws IOException {
        write(codec);
        byte[] shortened = new Bytes()
                .put(whole, 0, start(4) - 5)
                .put(whole, start(4), whole.length - start(4))
                .toArray();
        assertThat(repaired(shortened, "all")).isEqualTo(records);
        whole[start(2) - 16] ^= 1;
        whole[start(5) - 1] ^= 1;
        assertThat(repaired(whole, "all")).isEqualTo(records);
        assertThat(repaired(Arrays.copyOf(whole, whole.length - 9), "all")).isEqualTo(records);
        whole[start(0) - 16] ^= 1;
        whole[start(7)] = 0;
        assertThat(repaired(whole, "all")).isEqualTo(recordsOf(block -> block != 7));
    }

    @Test
    void nothingIsWrittenIfNothingIsRecovered() throws IOException {
        write("null");
        Path target = folder.resolve("none.avro");
        assertThat(Cli.pipe(Arrays.copyOf(whole, start(0) + 9), "repair", "-", target)
                        .ok()
                        .err())
                .contains("was not written");
        assertThat(target).doesNotExist();
    }
}
