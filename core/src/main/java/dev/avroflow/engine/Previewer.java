package dev.avroflow.engine;

import dev.avroflow.batch.Batch;
import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Source;
import dev.avroflow.connector.Splits;
import dev.avroflow.pipeline.Destination;
import dev.avroflow.pipeline.Input;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.schema.Projection;
import dev.avroflow.step.StepSpec;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** Takes a sample through a pipeline one step at a time, keeping what each gives. */
final class Previewer {
    private final String sourceName;
    private final Context context;
    private int steps;

    Previewer(String sourceName, Context context) {
        this.sourceName = sourceName;
        this.context = context;
    }

    Preview preview(PipelineSpec spec, Preview.Stage read) {
        List<Preview.Stage> shared = new ArrayList<>(List.of(read));
        shared.addAll(through(spec.steps(), read));
        Preview.Stage fork = last(shared, read);
        List<List<Preview.Stage>> own = spec.outputs().stream()
                .map(output -> through(output.steps(), fork))
                .toList();
        List<Sample> written =
                own.stream().map(stages -> last(stages, fork).sample()).toList();
        Destinations.check(spec, written.stream().map(Sample::schema).toList(), sourceName, context);

        List<Preview.Output> outputs = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            Destination to = spec.outputs().get(i).to();
            outputs.add(new Preview.Output(
                    "to " + nameOf(to),
                    own.get(i),
                    written.get(i).rowCount(),
                    definitions(to, written.get(i).schema(), sourceName)));
        }
        Destination rejects = spec.rejects();
        if (rejects != null) {
            long count = Stream.concat(shared.stream(), own.stream().flatMap(List::stream))
                    .mapToLong(stage -> stage.sample().rejectCount())
                    .sum();
            outputs.add(new Preview.Output(
                    "rejects to " + nameOf(rejects),
                    List.of(),
                    count,
                    definitions(rejects, Rejects.SCHEMA, Destinations.rejectsName(sourceName))));
        }
        return new Preview(List.copyOf(shared), List.copyOf(outputs), rejects != null);
    }

    private List<Preview.Stage> through(List<StepSpec> specs, Preview.Stage input) {
        List<Preview.Stage> stages = new ArrayList<>();
        for (StepSpec step : specs) {
            Held held = new Held(sourceName, last(stages, input).sample());
            Sample output = new Upstream(held, held.schema(), List.of(step)).sample(held, Preview.MOST_ROWS, context);
            stages.add(new Preview.Stage(++steps + " " + step.name(), output));
        }
        return List.copyOf(stages);
    }

    private List<String> definitions(Destination destination, Schema schema, String defaultName) {
        if (!(destination instanceof Destination.Located located)) {
            return List.of();
        }
        Endpoint to = located.endpoint();
        return Io.call("look at " + to, () -> Connectors.of(to).definitions(to, schema, defaultName, context));
    }

    private static String nameOf(Destination destination) {
        if (!(destination instanceof Destination.Located located)) {
            return "the program";
        }
        return located.endpoint()
                + Destinations.tableOf(located.endpoint())
                        .map(table -> ", table " + table)
                        .orElse("");
    }

    private static Preview.Stage last(List<Preview.Stage> stages, Preview.Stage ifNone) {
        return stages.isEmpty() ? ifNone : stages.get(stages.size() - 1);
    }

    /** A sample as the next step's source. */
    private record Held(String name, Sample sample) implements Source, Input.Supplied {
        @Override
        public Source open(Context context) {
            return this;
        }

        @Override
        public boolean isRepeatable() {
            return true;
        }

        @Override
        public Schema schema() {
            return sample.schema();
        }

        @Override
        public Splits read(Projection needed) {
            Iterator<Batch> batches = sample.rows().iterator();
            return () -> {
                Batch batch = batches.hasNext() ? batches.next() : null;
                return batch == null ? null : (output, refusals) -> output.accept(batch);
            };
        }
    }
}
