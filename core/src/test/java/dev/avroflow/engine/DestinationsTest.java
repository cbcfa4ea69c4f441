package dev.avroflow.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.connector.MemoryTarget;
import dev.avroflow.error.UsageException;
import dev.avroflow.pipeline.Destination;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DestinationsTest {
    @TempDir
    Path folder;

    private PipelineSpec to(Object... targets) {
        PipelineSpec spec = Runs.from(Project.ORDERS);
        for (Object target : targets) {
            spec = spec.withTarget(Runs.at(target));
        }
        return spec;
    }

    @Test
    void twoTargetsCannotShareAPlace() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder);
        for (PipelineSpec spec : List.of(
                to(folder + "/a.avro", folder + "/./a.avro"),
                to(folder + "/a.avro", link + "/a.avro"),
                to(folder + "/parts/", folder + "/parts/a.avro"),
                to("-", "-"),
                to(folder + "/a.jsonl").withRejects(Runs.at(folder + "/a.jsonl"), 1))) {
            assertThatThrownBy(() -> Runs.run(spec))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("are the same place");
        }
        assertThat(folder.toFile().list()).containsExactly("link");
        assertThat(Runs.run(to(folder + "/a/", folder + "/ab/")).targets()).hasSize(2);
    }

    @Test
    void noTargetIsBegunBeforeAllAreChecked() {
        AtomicBoolean begun = new AtomicBoolean();
        Destination.Supplied first = (schema, context) -> {
            begun.set(true);
            return MemoryTarget.ofBatches("first", batch -> {});
        };
        PipelineSpec spec = to().withOutput(new PipelineSpec.Output(first, List.of()))
                .withTarget(Runs.at(folder + "/a.avro", "codec", "snapy"));
        assertThatThrownBy(() -> Runs.run(spec)).hasMessageContaining("Did you mean 'snappy'?");
        assertThat(begun).isFalse();
    }
}
