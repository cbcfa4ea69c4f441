package dev.avroflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepFlagsTest {
    @Test
    void filtersThenSelectsThenLimits(@TempDir Path folder) throws IOException {
        Path logs = Files.writeString(folder.resolve("logs.jsonl"), """
                {"at": 1, "level": "INFO", "host": {"name": "a"}}
                {"at": 2, "level": "ERROR", "host": {"name": "b"}}
                {"at": 3, "level": "ERROR", "host": {"name": "c"}}
                """);
        Cli result = Cli.run(
                "copy", logs, "-", "--limit", 1, "--select", "at, host.name as host", "--where", "level = 'ERROR'");
        assertThat(result.ok().out()).isEqualTo("{\"at\":2,\"host\":\"b\"}\n");
    }

    @Test
    void aMistakeIsBadUsageAndAFailingRecordIsBadData() {
        Cli mistake = Cli.run("copy", Project.ORDERS, "-", "--where", "customer.emial is null");
        assertThat(mistake.exit()).isEqualTo(2);
        assertThat(mistake.err()).contains("--where: at character 10", "Did you mean 'email'?");
        Cli failure = Cli.run("copy", Project.ORDERS, "-", "--select", "id / 0 as share");
        assertThat(failure.exit()).isEqualTo(1);
        assertThat(failure.err()).contains("record 1, field share", "divided by zero");
    }
}
