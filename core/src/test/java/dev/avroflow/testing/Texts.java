package dev.avroflow.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.schema.ValueType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes text files for tests, and reads them. */
public record Texts(Path folder) {
    /** A file in which single quotes stand for double ones. */
    public Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content.replace('\'', '"'));
    }

    /** The records of such a file, as {@link Runs#lines} gives them. */
    public List<String> read(String name, String content, Object... options) throws IOException {
        return Runs.lines(Runs.at(file(name, content), options));
    }

    /** The inferred fields of such a file, each as {@code name: type}. */
    public List<String> fields(String name, String content, Object... options) throws IOException {
        return Runs.schemaOf(Runs.at(file(name, content), options)).getFields().stream()
                .map(field -> field.name() + ": " + ValueType.of(field.schema()))
                .toList();
    }

    /** Copies a source to JSON lines, and returns its rejects as {@link Runs#lines} gives them. */
    public List<String> rejects(Object source, long written) throws IOException {
        Path run = Files.createTempDirectory(folder, "run");
        assertThat(Runs.copy(source, run.resolve("out.jsonl"), run.resolve("rejects.jsonl"))
                        .written())
                .isEqualTo(written);
        return Files.readString(run.resolve("rejects.jsonl"))
                .replace('"', '\'')
                .lines()
                .toList();
    }
}
