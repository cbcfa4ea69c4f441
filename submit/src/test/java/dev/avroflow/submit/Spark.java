package dev.avroflow.submit;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The jar under test, and the Spark that avroflow fetches. */
final class Spark {
    static final Path JAR = Path.of(System.getenv("AVROFLOW_SPARK_JAR"));

    private Spark() {}

    /** Its {@code spark-submit}, which the first run on Spark fetches. */
    static Path submit() throws IOException {
        // Spark refuses this master at once.
        Cli.run("copy", Project.ORDERS, "/dev/null", "--spark", "local[]");
        try (Stream<Path> homes = Files.list(Path.of(System.getenv("XDG_CACHE_HOME"), "avroflow"))) {
            return homes.filter(home -> home.getFileName().toString().startsWith("spark-"))
                    .max(Comparator.comparingLong(home -> home.toFile().lastModified()))
                    .orElseThrow()
                    .resolve("bin/spark-submit");
        }
    }
}
