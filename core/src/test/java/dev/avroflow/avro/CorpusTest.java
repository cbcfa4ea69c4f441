package dev.avroflow.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.config.Endpoint;
import dev.avroflow.error.DataException;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CorpusTest {
    @TempDir
    Path folder;

    @Test
    void readsEverySoundContainerAsApacheDoes() throws IOException {
        Map<Path, Long> files = Project.soundContainers();
        assertThat(files).hasSizeGreaterThan(100);
        for (Map.Entry<Path, Long> file : files.entrySet()) {
            Path copy = folder.resolve("copy.avro");
            assertThat(Runs.copy(file.getKey(), Runs.at(copy, "mode", "replace"))
                            .written())
                    .as("%s", file)
                    .isEqualTo(file.getValue());
            assertThat(Apache.read(copy)).hasSize(file.getValue().intValue());
            if (!file.getKey().endsWith(Project.EMPTY_RECORD)) {
                assertThat(Apache.records(copy)).as("%s", file).isEqualTo(Apache.records(file.getKey()));
            }
            for (String text : List.of("out.jsonl", "out.csv")) {
                assertThat(Runs.copy(file.getKey(), Runs.at(folder.resolve(text), "mode", "replace"))
                                .written())
                        .isEqualTo(file.getValue());
            }
        }
    }

    @Test
    void refusesEveryDamagedContainer() throws IOException {
        assertThat(Project.damagedContainers()).hasSizeGreaterThan(10).allSatisfy(file -> {
            assertThatThrownBy(() -> Runs.copy(file, folder.resolve("out.jsonl")))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll(file.toString(), file.toString().endsWith("12") ? "Avro 1.2" : "offset");
            assertThat(folder).isEmptyDirectory();
        });
    }

    @Test
    void readsASingleObjectMessageAndChecksItsFingerprint() {
        Path message = Project.corpus("apache-avro/share/test/data/messageV1/test_message.bin");
        Endpoint source = Runs.at(message, "format", "single-object");

        assertThat(Runs.lines(Runs.at(source, "schema", message.resolveSibling("test_schema.avsc"))))
                .containsExactly("{'id':42,'name':'Bill','tags':['dog_lover','cat_hater']}");
        assertThatThrownBy(() -> Runs.lines(Runs.at(source, "schema", Apache.row("id: 'long'"))))
                .hasMessageContaining("the marker and fingerprint are c301");
    }
}
