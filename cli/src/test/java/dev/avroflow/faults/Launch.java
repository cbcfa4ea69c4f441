package dev.avroflow.faults;

import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A run in a process of its own. */
record Launch(Process process, Path log) {
    static final int KILLED = 137;

    /** What a run that has ended gave. */
    record Outcome(int exit, String said) {}

    /** Starts the real launcher under another command, if any, with more variables in its environment. */
    static Launch start(List<String> under, Path pipeline, Map<String, String> variables) throws IOException {
        Path log = Files.createTempFile(pipeline.getParent(), "log", "");
        List<String> command = new ArrayList<>(under);
        command.addAll(List.of(
                Project.ROOT.resolve("avroflow").toString(), "run", pipeline.toString(), "--memory", Scene.MEMORY));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(variables);
        return new Launch(builder.start(), log);
    }

    /** Whether a command succeeds on this machine. */
    static boolean works(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException missing) {
            return false;
        }
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    Outcome outcome() throws IOException, InterruptedException {
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            kill();
            throw new AssertionError("The run hangs: " + Files.readString(log));
        }
        return new Outcome(process.exitValue(), Files.readString(log));
    }
}
