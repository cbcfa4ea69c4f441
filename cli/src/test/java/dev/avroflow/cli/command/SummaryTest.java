package dev.avroflow.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Project;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SummaryTest {
    private static String summary(String... flags) {
        return Cli.run(Stream.concat(Stream.of("copy", Project.ORDERS, "-"), Stream.of(flags))
                        .toArray())
                .ok()
                .err()
                .strip();
    }

    @Test
    void givesOnlyCountsThatAddUp() {
        assertThat(summary("--limit", "2")).startsWith("Wrote 2 records").endsWith(" s.");
        assertThat(summary("--where", "id = 1001")).endsWith("(6 read, 5 left out).");
        assertThat(summary("--where", "id = 1001", "--select", "items[*].sku")).endsWith("(6 read).");
    }
}
