package dev.avroflow.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.config.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One target of a pipeline, and a look at it from outside. */
interface Spot {
    /** Its keys in a pipeline file, with the text that stands for a password. */
    String yaml(Mode mode, String password);

    /** Its sorted rows, or none if it is absent. One that is there but empty or damaged fails the test. */
    List<String> rows() throws Exception;

    /** The work that runs have left in it, other than files. */
    default List<String> leftovers() throws Exception {
        return List.of();
    }

    /** The rows that it gets of a load. */
    default List<String> share(List<String> accepted, List<String> refused) {
        return accepted;
    }

    record File(Path path) implements Spot {
        @Override
        public String yaml(Mode mode, String password) {
            return "location: '" + path + "'";
        }

        @Override
        public List<String> rows() throws IOException {
            return Files.exists(path) ? whole(Load.rowsOf(path)) : List.of();
        }
    }

    record Folder(Path path, boolean partitioned) implements Spot {
        @Override
        public String yaml(Mode mode, String password) {
            return "location: '" + path + "/', "
                    + (partitioned ? "partition-by: shard, steps: [set: {shard: id % 3}]" : "part-records: 700");
        }

        /** Between the two renames that replace it, the old folder lies whole under another name. */
        Optional<Path> aside() throws IOException {
            try (Stream<Path> beside = Files.list(path.getParent())) {
                return beside.filter(other ->
                                Files.notExists(path) && other.toString().endsWith(".old"))
                        .findAny();
            }
        }

        @Override
        public List<String> rows() throws IOException {
            Path folder = aside().orElse(path);
            if (Files.notExists(folder)) {
                return List.of();
            }
            assertThat(folder.resolve("_SUCCESS")).exists();
            List<String> rows = new ArrayList<>();
            for (Path file : Scene.filesIn(folder)) {
                rows.addAll(file.endsWith("_SUCCESS") ? List.of() : Load.rowsOf(file));
            }
            return whole(rows);
        }
    }

    record Rejects(Path path) implements Spot {
        private static final Pattern TEXT = Pattern.compile("row-(\\d+)-\\w+");

        @Override
        public String yaml(Mode mode, String password) {
            return "location: '" + path + "'";
        }

        @Override
        public List<String> rows() throws IOException {
            return Files.exists(path) ? whole(texts(Files.readAllLines(path))) : List.of();
        }

        @Override
        public List<String> share(List<String> accepted, List<String> refused) {
            return texts(refused);
        }

        private static List<String> texts(List<String> lines) {
            return lines.stream()
                    .map(line -> TEXT.matcher(line).results().findFirst().orElseThrow())
                    .map(text -> text.group(1) + "|" + text.group())
                    .toList();
        }
    }

    static List<String> whole(List<String> rows) {
        assertThat(rows).as("the rows of a target that exists").isNotEmpty();
        return rows.stream().sorted().toList();
    }
}
