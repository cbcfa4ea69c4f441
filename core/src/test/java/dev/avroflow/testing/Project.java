package dev.avroflow.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The checkout, and the corpus of public Avro files that may lie beside it. */
public final class Project {
    public static final Path ROOT = Path.of(System.getProperty("project.root")).toAbsolutePath();
    public static final Path ORDERS = ROOT.resolve("examples/orders.avro");

    /** Its one block holds one record of no fields and no bytes, which Apache Avro's reader passes over. */
    public static final String EMPTY_RECORD = "fastavro-fastavro/tests/avro-files/no-fields.avro";

    private static final Path CORPUS = ROOT.resolveSibling("shared").resolve("corpus");

    private Project() {}

    /** A path within the corpus. The test is skipped where there is no corpus. */
    public static Path corpus(String path) {
        assumeTrue(Files.isDirectory(CORPUS), "There is no corpus at " + CORPUS);
        return CORPUS.resolve(path);
    }

    /** Each sound container of the corpus, and its count of records. */
    public static Map<Path, Long> soundContainers() throws IOException {
        Map<Path, Long> counts = new LinkedHashMap<>();
        Files.readAllLines(corpus("counts.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .forEach(line -> counts.put(corpus(line[0]), Long.valueOf(line[1])));
        // Sound too, though the list lacks it.
        counts.put(corpus("apache-avro/lang/c/tests/avro-1279-no-codec.avro"), 3L);
        counts.put(corpus(EMPTY_RECORD), 1L);
        return counts;
    }

    public static List<Path> damagedContainers() throws IOException {
        Set<Path> sound = soundContainers().keySet();
        try (Stream<Path> files = Files.walk(corpus(""))) {
            return files.filter(file -> file.toString().matches(".*\\.avro(12)?") && !sound.contains(file))
                    .sorted()
                    .toList();
        }
    }
}
