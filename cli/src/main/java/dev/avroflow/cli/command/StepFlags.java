package dev.avroflow.cli.command;

import dev.avroflow.config.Setting;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.step.StepSpec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that are shorthand for steps. */
public final class StepFlags {
    @CommandLine.Option(names = "--limit", paramLabel = "N", order = 12, description = "Stop after this many records.")
    @Nullable
    String limit;

    /** The pipeline with these steps after its own. */
    public PipelineSpec addTo(PipelineSpec spec) {
        return limit == null ? spec : spec.withStep(new StepSpec("limit", Setting.of(limit, "--limit")));
    }
}
