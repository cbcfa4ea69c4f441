package dev.avroflow.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.avroflow.config.Options;
import dev.avroflow.error.DataException;
import dev.avroflow.fuzz.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.avro.generic.IndexedRecord;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetDamageTest {
    private static final int ID = 0;
    private static final int COUNTS = 4;
    private static final int SECOND_VERSION = 5;

    private static List<byte[]> seeds;

    @BeforeAll
    static void writeSeeds(@TempDir Path folder) throws IOException {
        seeds = new ParquetSubject(folder).seeds();
    }

    @Test
    void refusesEveryCut() {
        for (byte[] whole : seeds) {
            for (int length = 0; length < whole.length; length++) {
                assertRefused(Arrays.copyOf(whole, length), "input is damaged");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void makesNoRoomForWhatAPageMerelyClaims(int seed) throws IOException {
        TakenApart file = new TakenApart(seeds.get(seed));
        file.columns.get(ID).get(0).header.uncompressed_page_size = 1 << 29;

        assertRefused(file.join(footer -> {}), "does not inflate to the size in its header");
    }

    @Test
    void makesNoRoomForWhatDeltasMerelyClaim() throws IOException {
        TakenApart file = new TakenApart(seeds.get(SECOND_VERSION));
        // Blocks of 128 in 4 parts, 2^28 numbers, the first of them 0, and no more.
        file.columns.get(ID).get(0).setContent(HexFormat.of().parseHex("8001" + "04" + "8080808001" + "00"));

        assertRefused(file.join(footer -> {}), "deltas are malformed");
    }

    @Test
    void readsDeltasOfEveryWidth() throws IOException {
        Random random = new Random(1);
        for (int bits = 1; bits <= Long.SIZE; bits++) {
            int shift = Long.SIZE - bits;
            List<Long> numbers =
                    random.longs(9).mapToObj(number -> number >> shift).toList();
            TakenApart file = new TakenApart(seeds.get(SECOND_VERSION));
            try (ValuesWriter writer =
                    new DeltaBinaryPackingValuesWriterForLong(64, 1024, new HeapByteBufferAllocator())) {
                numbers.forEach(writer::writeLong);
                ByteArrayOutputStream page = new ByteArrayOutputStream();
                writer.getBytes().writeAllTo(page);
                file.columns.get(ID).get(0).setContent(page.toByteArray());
            }

            assertThat(Rows.read("parquet", file.join(footer -> {}), Options.NONE)
                            .values())
                    .map(row -> ((IndexedRecord) row).get(ID))
                    .isEqualTo(numbers);
        }
    }

    @Test
    void refusesAListThatGoesOnWithoutAnItem() throws IOException {
        TakenApart file = new TakenApart(seeds.get(1));
        TakenApart.Page page = file.columns.get(COUNTS).get(0);
        // Eleven entries: the last two repeat the ninth row's list, though all are null.
        page.setContent(HexFormat.of().parseHex("04000000" + "1200" + "0401" + "02000000" + "1600"));

        assertRefused(file.join(footer -> {}), "the columns of counts contradict each other");
    }

    @Test
    void refusesMoreRowsThanValues() throws IOException {
        byte[] file = new TakenApart(seeds.get(0)).join(footer -> footer.row_groups.get(0).num_rows = 1L << 60);

        assertRefused(file, "claims more rows than it has values");
    }

    private static void assertRefused(byte[] file, String problem) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThatThrownBy(() -> Rows.read("parquet", file, Options.NONE))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(problem);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }
}
