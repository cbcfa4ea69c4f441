package dev.avroflow.cli.command;

import dev.avroflow.cli.console.Console;
import dev.avroflow.config.Setting;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.pipeline.file.Arguments;
import dev.avroflow.pipeline.file.Environment;
import dev.avroflow.pipeline.file.PipelineFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** {@code avroflow run}. */
@CommandLine.Command(
        name = "run",
        customSynopsis = "avroflow run PIPELINE [OPTIONS]",
        sortOptions = false,
        description = {
            "Run a pipeline file.",
            "",
            "The file is YAML with a source, steps and targets. Its locations are relative to it.",
            ""
        },
        footer = {
            "",
            "Examples:",
            "  avroflow run pipeline.yaml --preview",
            "  avroflow run pipeline.yaml --set day=2026-12-01",
            "  avroflow run template.yaml --parameters north.yaml"
        })
public final class RunCommand extends Command {
    @CommandLine.Parameters(paramLabel = "PIPELINE", hidden = true)
    String pipeline = "";

    @CommandLine.Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            order = 0,
            description = "Give a parameter its value.")
    List<String> values = new ArrayList<>();

    @CommandLine.Option(
            names = "--parameters",
            paramLabel = "FILE",
            order = 1,
            description = "Take parameters from a YAML or JSON file. Later files, and --set, win.")
    List<String> files = new ArrayList<>();

    @CommandLine.Mixin
    RunFlags running = new RunFlags();

    @Override
    public int run(Console console) throws IOException {
        Environment environment = new Environment(System.getenv());
        console.hide(environment::hide);
        PipelineSpec spec = PipelineFile.load(
                pipeline, new Arguments(Setting.of(values, "--set").pairs(), files, environment));
        running.run(spec, console);
        return 0;
    }
}
