package dev.avroflow.engine.preview;

import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.engine.Sample;
import dev.avroflow.pipeline.PipelineSpec;
import java.util.List;

/**
 * What a pipeline would make of the start of its source. Making it writes nothing.
 *
 * @param stages the source, then each step that all targets share
 * @param collectsRejects whether a run would go on past a refused record
 */
public record Preview(List<Stage> stages, List<Output> outputs, boolean collectsRejects) {
    /** The source or a step, under the name that reports give it, and what came out of it. */
    public record Stage(String name, Sample sample) {}

    /**
     * A target, or the rejects.
     *
     * @param definitions the statements that would make room for its rows
     */
    public record Output(String name, List<Stage> steps, long rows, List<String> definitions) {}

    /** Runs the steps on the first records of the source, and checks the targets without beginning them. */
    public static Preview of(PipelineSpec spec, RunSettings settings, int records) {
        try (RunContext context = new RunContext(spec, settings)) {
            return new Previewer(context).preview(spec, records);
        }
    }
}
