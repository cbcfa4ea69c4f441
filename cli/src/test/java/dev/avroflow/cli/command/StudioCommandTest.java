package dev.avroflow.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.cli.Cli;
import dev.avroflow.config.Setting;
import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StudioCommandTest {
    @TempDir
    Path folder;

    @Test
    void refusesBadArgumentsBeforeItLoadsTheModule() {
        assertThat(Cli.run("studio", folder.resolve("absent")).err()).contains("absent is not a folder");
        assertThat(Cli.run("studio", "--port", "70000").err()).contains("--port", "0 to 65535");
        assertThat(Cli.run("studio", "--env", "AVROFLOW_UNSET").err()).contains("AVROFLOW_UNSET is not set");
    }

    @Test
    void servesFromTheLauncherUntilItIsStopped() throws Exception {
        Shell shell = Shell.run(folder, """
                cp "$ORDERS" orders.avro
                avroflow studio > link &
                until [ -s link ] || ! kill -0 $!; do sleep 0.1; done
                IFS=:/ read -r _ _ _ host port token < link
                body='{"source": "orders.avro", "visit": "1", "offset": 0, "count": 1}'
                ask() {
                  exec 3<> "/dev/tcp/$host/$port"
                  printf '%s HTTP/1.0\\r\\nHost: %s\\r\\nContent-Length: %s\\r\\n\\r\\n%s' "$1" "$host" ${#body} "$body" >&3
                  cat <&3
                }
                ask "GET /${token%/}/"
                for try in $(seq 60); do ask "POST /${token%/}/api/source/page" | grep -v '"pending":true' | grep rows && break; done
                kill $!
                wait
                """);

        assertThat(shell.out()).as(shell.err()).contains("<title>avroflow studio</title>", "\"rows\":[[\"1001\"");
        assertThat(shell.err()).contains("Ctrl-C").doesNotContain("Exception", "SLF4J");
    }

    /** Only this module has the parser of IDL. */
    @Test
    void keepsTheImportsOfIdlWithinTheStudiosFolder() throws IOException {
        Path root = Files.createDirectory(folder.resolve("work"));
        for (Path place : List.of(folder, root)) {
            Files.writeString(place.resolve("b.avdl"), "record B { int n; }");
        }
        Files.createSymbolicLink(root.resolve("link.avdl"), folder.resolve("b.avdl"));
        Files.writeString(root.resolve("via.avdl"), "import idl \"../b.avdl\";");

        assertThat(loadImporting(root, "b.avdl").getField("b").schema().getName())
                .isEqualTo("B");
        for (String name : List.of(
                "../b.avdl",
                "link.avdl",
                "via.avdl",
                folder + "/b.avdl",
                folder.toUri() + "b.avdl",
                "%2e%2e/b.avdl",
                "\\u002e./b.avdl")) {
            assertThatThrownBy(() -> loadImporting(root, name), "%s", name).hasMessageContaining("studio");
        }
    }

    private static Schema loadImporting(Path root, String name) throws IOException {
        Path file = Files.writeString(
                root.resolve("a.avdl"),
                "schema A; import /* \"b.avdl\" */ idl /** doc */ \"" + name + "\"; record A { B b; }");
        try (RunContext context = new RunContext(RunSettings.defaults().withConfinement(root))) {
            return context.schema(Setting.of(file, "the schema"));
        }
    }
}
