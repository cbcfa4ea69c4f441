package dev.avroflow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Source;
import dev.avroflow.engine.Connectors;
import dev.avroflow.engine.Run;
import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.report.Statistics;
import dev.avroflow.step.StepSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.avro.Schema;

/** Runs pipelines in tests. A location is a path, a string or an endpoint. */
public final class Runs {
    private Runs() {}

    /** An endpoint with options given as name, value, name, value. */
    public static Endpoint at(Object location, Object... options) {
        Endpoint endpoint = location instanceof Endpoint given ? given : Endpoint.of(location.toString());
        for (int i = 0; i < options.length; i += 2) {
            endpoint = endpoint.with((String) options[i], options[i + 1]);
        }
        return endpoint;
    }

    public static PipelineSpec from(Object source) {
        return PipelineSpec.reading(at(source));
    }

    public static StepSpec step(String name, Object settings) {
        return new StepSpec(name, Setting.of(settings, name));
    }

    public static Statistics run(PipelineSpec spec) {
        return new Run(spec, RunSettings.defaults()).execute();
    }

    public static Statistics copy(Object source, Object target) {
        return run(from(source).withTarget(at(target)));
    }

    public static Statistics copy(Object source, Object target, Object rejects) {
        return run(from(source).withTarget(at(target)).withRejects(at(rejects), Long.MAX_VALUE));
    }

    /** What the source, or a pipeline without a target, prints in a format. */
    public static String text(Object source, String format, Object... options) {
        PipelineSpec spec = source instanceof PipelineSpec given ? given : from(source);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        RunSettings settings = RunSettings.defaults().withStreams(InputStream.nullInputStream(), out);
        new Run(spec.withTarget(at(at("-", "format", format), options)), settings).execute();
        return out.toString(UTF_8);
    }

    /** The records as JSON lines, with single quotes for double ones to keep expectations readable. */
    public static List<String> lines(Object source) {
        return text(source, "jsonl").replace('"', '\'').lines().toList();
    }

    public static Schema schemaOf(Object source) throws IOException {
        try (RunContext context = new RunContext(RunSettings.defaults());
                Source opened = Connectors.read(at(source), context)) {
            return opened.settled().schema();
        }
    }
}
