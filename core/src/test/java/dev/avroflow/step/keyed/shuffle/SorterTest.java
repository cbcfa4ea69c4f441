package dev.avroflow.step.keyed.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SorterTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 20_000, 1 << 30})
    void sortsStablyUnderAnyBudgetAndLeavesNoFiles(long budget) throws IOException {
        Random random = new Random(budget);
        List<String[]> pairs = new ArrayList<>();
        for (int i = 0; i < 9_000; i++) {
            String key = "shared start".repeat(random.nextInt(3))
                    + Integer.toString(random.nextInt(1 << random.nextInt(20)), 3) + ".";
            pairs.add(new String[] {key, i + "x".repeat(i % 1_000 == 0 ? 100_000 : 0)});
        }
        Entries entries = new Entries();
        for (String[] pair : pairs) {
            entries.begin().put(pair[0]);
            entries.endKey();
            entries.bytes().put(pair[1]);
            entries.end();
        }
        pairs.sort(Comparator.comparing(pair -> pair[0]));

        try (RunContext context = new RunContext(RunSettings.defaults());
                Scratch scratch = new Scratch(context)) {
            Shuffle shuffle = scratch.shuffle(budget);
            shuffle.addAll(entries.stream());
            EntryStream sorted = shuffle.sorted();
            List<String> read = new ArrayList<>();
            for (Entry entry = sorted.next(); entry != null; entry = sorted.next()) {
                read.add(new String(entry.array(), entry.keyStart(), entry.keyLength() + entry.valueLength(), UTF_8));
            }

            assertThat(read)
                    .isEqualTo(pairs.stream().map(pair -> pair[0] + pair[1]).toList());
            assertThat(context.scratchFolder()).isEmptyDirectory();
        }
    }
}
