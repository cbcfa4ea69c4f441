package dev.avroflow.spark.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfinedOnSparkTest {
    @TempDir
    Path parent;

    @Test
    void reachesTheFilesOfItsFolderAndNoOthers() throws IOException {
        Path folder = Files.createDirectory(parent.resolve("work"));
        Files.writeString(folder.resolve("a.csv"), "id\n1\n");
        Files.createSymbolicLink(folder.resolve("linked.csv"), Files.writeString(parent.resolve("b.csv"), "id\n2\n"));
        Both both = new Both(folder).settings(settings -> settings.withConfinement(folder));

        assertThat(both.succeed("from: a.csv\nto: out/rows/").report().written())
                .isOne();
        for (String yaml : List.of(
                "from: '*.csv'\nto: out/rows/",
                "from: a.csv\nsteps: [join: {from: ../b.csv, on: id}]\nto: out/rows/",
                "from: a.csv\nto: ../rows/",
                "from: a.csv\nto: out/rows/\nrejects: ../rejects.db")) {
            assertThat(both.fail(yaml)).contains("outside the studio's folder");
        }
        assertThat(parent.toFile().list()).containsExactlyInAnyOrder("work", "b.csv");
    }
}
