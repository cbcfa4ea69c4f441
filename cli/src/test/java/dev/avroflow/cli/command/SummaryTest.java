package dev.avroflow.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    @Test
    void neverWritesTheReportOverTheData(@TempDir Path folder) throws IOException {
        Path in = Files.copy(Project.ORDERS, folder.resolve("in.avro"));
        Path out = folder.resolve("out.json");

        assertThat(Cli.run("copy", in, out, "--report", in).err()).contains("a file of its own");
        assertThat(Cli.run("copy", in, out, "--report", out).exit()).isEqualTo(2);
        assertThat(in).hasSameBinaryContentAs(Project.ORDERS);
        assertThat(out).doesNotExist();
    }

    @Test
    void neverWritesTheReportAmongAFoldersData(@TempDir Path folder) {
        String parts = folder + "/parts/";

        assertThat(Cli.run("copy", Project.ORDERS, parts, "--report", parts + "report.json")
                        .err())
                .contains("a file outside that folder");
        assertThat(folder).isEmptyDirectory();
        assertThat(Cli.run("copy", Project.ORDERS, parts, "--report", folder + "/parts.json")
                        .exit())
                .isZero();
        assertThat(Cli.run("copy", parts, "-", "--report", parts + "report.json")
                        .exit())
                .isEqualTo(2);
        assertThat(Cli.run("copy", parts, "-", "--report", parts + "_report.json")
                        .exit())
                .isZero();
    }

    @Test
    void checkNamesTheEmptyPartsThatItPassesOver(@TempDir Path folder) throws IOException {
        Files.copy(Project.ORDERS, folder.resolve("part-0.avro"));
        Files.createFile(folder.resolve("part-1.avro"));
        Files.writeString(folder.resolve("README.md"), "Orders");

        assertThat(Cli.run("check", folder).ok().err()).contains("part-1.avro has no bytes");
    }
}
