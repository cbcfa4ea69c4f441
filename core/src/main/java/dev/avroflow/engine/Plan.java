package dev.avroflow.engine;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.MemoryTarget;
import dev.avroflow.connector.Sink;
import dev.avroflow.connector.Source;
import dev.avroflow.connector.Target;
import dev.avroflow.error.CommitUnknownException;
import dev.avroflow.error.DataException;
import dev.avroflow.error.Suggestions;
import dev.avroflow.pipeline.Destination;
import dev.avroflow.pipeline.Input;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.report.Statistics;
import dev.avroflow.schema.Projection;
import dev.avroflow.step.Operator;
import dev.avroflow.step.Step;
import dev.avroflow.step.StepContext;
import dev.avroflow.step.StepSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One attempt at a pipeline: its steps planned against the source's schema, and its targets begun. */
final class Plan implements AutoCloseable {
    private static final Map<String, Step> STEPS = new TreeMap<>();

    private record Begun(Target<?> target, Tally counts) {}

    private record Planned(Operator operator, Tally counts) {}

    private final Context context;
    private final Resources resources = new Resources();
    private final Rejects rejects;
    private final Flow flow;
    private final List<Tally> steps = new ArrayList<>();
    private final List<Begun> targets = new ArrayList<>();
    private final Tally read = new Tally("read");
    private @Nullable Target<?> rejectsTarget;

    Plan(long maxRejects, Context context) {
        this.context = context;
        this.rejects = new Rejects(maxRejects);
        this.flow = new Flow(context.threads(), rejects);
    }

    /** Checks every step before it begins any target, and returns the first node. */
    Node build(PipelineSpec spec, Source source) {
        Upstream start = new Upstream(spec.from(), source.schema(), List.of());
        List<Planned> common = plan(start, spec.steps(), source.schema(), steps);
        Schema shared = outputOf(common, source.schema());
        List<List<Planned>> own = spec.outputs().stream()
                .map(output -> plan(start.then(spec.steps()), output.steps(), shared, steps))
                .toList();
        if (own.size() > 1 || spec.rejects() != null) {
            Destinations.check(
                    spec, own.stream().map(planned -> outputOf(planned, shared)).toList(), source.name(), context);
        }
        for (List<Planned> branch : own) {
            String neededBy = markNeeded(branch, null);
            read.neededBy = read.neededBy == null ? neededBy : read.neededBy;
        }
        read.neededBy = markNeeded(common, read.neededBy);
        List<Node> branches = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            Target<?> target = begin(spec.outputs().get(i).to(), outputOf(own.get(i), shared), source.name());
            Tally counts = new Tally(target.name());
            targets.add(new Begun(target, counts));
            branches.add(link(own.get(i), flow.sink(target, counts, target::needs, () -> {})));
        }
        if (spec.rejects() != null) {
            rejectsTarget = begin(spec.rejects(), Rejects.SCHEMA, Destinations.rejectsName(source.name()));
            rejects.collectIn(rejectsTarget);
            rejects.hide(spec.hiding());
        }
        return link(common, flow.fork(branches));
    }

    /** Runs the steps until the sampler has enough, with no target. */
    Sample sample(Source source, Upstream upstream, Function<Schema, Sampler> samplers) {
        List<Planned> planned = plan(
                new Upstream(upstream.from(), source.schema(), List.of()), upstream.steps(), source.schema(), steps);
        Sampler sampler = samplers.apply(outputOf(planned, source.schema()));
        rejects.collectIn(MemoryTarget.ofBatches("rejects", sampler::addRejects));
        Tally counts = new Tally("sample");
        Node nowhere =
                flow.sink(MemoryTarget.ofBatches(counts.name, batch -> {}), counts, () -> Projection.NONE, () -> {});
        Node first = link(planned, flow.step(sampler, counts, nowhere));
        Io.run("read " + source.name(), () -> flow.drive(source.read(Projection.ALL), new Tally("read"), first));
        return sampler.sample();
    }

    Flow flow() {
        return flow;
    }

    /** The counts of the source. */
    Tally read() {
        return read;
    }

    long rejected() {
        return rejects.count();
    }

    /** Whether nothing is seen of the output before the commit. */
    boolean canTakeBack() {
        return targets.stream().allMatch(begun -> begun.target().canTakeBack())
                && (rejectsTarget == null || rejectsTarget.canTakeBack());
    }

    void prepare() {
        for (Begun begun : targets) {
            Io.run(
                    "write " + begun.counts().name,
                    () -> begun.target().prepare(flow.refusals(begun.counts(), Outbox.AT_ONCE)));
            rejects.flush(false);
            begun.counts().out = begun.counts().in - begun.counts().rejected;
        }
        Target<?> last = rejectsTarget;
        if (last != null) {
            Io.run("write " + last.name(), () -> last.prepare(Refusals.FAIL));
        }
    }

    /** The rejects go first: records must not be missing from a target with no trace of them. */
    void commit() {
        List<Target<?>> all = new ArrayList<>();
        if (rejectsTarget != null) {
            all.add(rejectsTarget);
        }
        targets.forEach(begun -> all.add(begun.target()));
        List<String> done = new ArrayList<>();
        for (Target<?> target : all) {
            try {
                Io.run("commit " + target.name(), target::commit);
            } catch (DataException e) {
                throw done.isEmpty() || e instanceof CommitUnknownException
                        ? e
                        : new DataException(e.getMessage() + " Committed already: " + String.join(", ", done) + ".", e);
            }
            done.add(target.name());
        }
    }

    /** The rows that steps left out. */
    long filtered() {
        return steps.stream()
                .filter(step -> !step.mergesRows)
                .mapToLong(step -> step.toStage().filtered())
                .sum();
    }

    List<Statistics.Stage> stepCounts() {
        return steps.stream().map(Tally::toStage).toList();
    }

    List<Statistics.Stage> targetCounts() {
        return targets.stream().map(begun -> begun.counts().toStage()).toList();
    }

    @Override
    public void close() {
        resources.close();
    }

    private Target<?> begin(Destination destination, Schema schema, String defaultName) {
        if (destination instanceof Destination.Located located) {
            Endpoint to = located.endpoint();
            return resources.add(
                    Io.call("write " + to, () -> Connectors.of(to).write(to, schema, defaultName, context)));
        }
        return resources.add(Io.call("write", () -> ((Destination.Supplied) destination).begin(schema, context)));
    }

    private List<Planned> plan(Upstream upstream, List<StepSpec> specs, Schema input, List<Tally> tallies) {
        List<Planned> planned = new ArrayList<>();
        for (StepSpec spec : specs) {
            Tally counts = new Tally((tallies.size() + 1) + " " + spec.name());
            Steps offered = new Steps(upstream.then(specs.subList(0, planned.size())), counts);
            Operator operator = stepOf(spec).plan(spec.settings(), outputOf(planned, input), offered);
            if (operator instanceof AutoCloseable closeable) {
                resources.add(closeable);
            }
            counts.mergesRows = operator.mergesRows();
            tallies.add(counts);
            planned.add(new Planned(operator, counts));
        }
        return planned;
    }

    /** Tells each step which later one needs all its rows, and returns the one that needs all their input. */
    private static @Nullable String markNeeded(List<Planned> planned, @Nullable String afterwards) {
        String neededBy = afterwards;
        for (int i = planned.size() - 1; i >= 0; i--) {
            Planned step = planned.get(i);
            step.counts().neededBy = neededBy;
            neededBy = step.operator().needsEveryRow() ? step.counts().name : neededBy;
        }
        return neededBy;
    }

    private Node link(List<Planned> planned, Node last) {
        Node node = last;
        for (int i = planned.size() - 1; i >= 0; i--) {
            node = flow.step(planned.get(i).operator(), planned.get(i).counts(), node);
        }
        return node;
    }

    private static Schema outputOf(List<Planned> planned, Schema input) {
        return planned.isEmpty()
                ? input
                : planned.get(planned.size() - 1).operator().schema();
    }

    private static synchronized Step stepOf(StepSpec spec) {
        if (STEPS.isEmpty()) {
            ServiceLoader.load(Step.class, Plan.class.getClassLoader()).forEach(step -> STEPS.put(step.name(), step));
        }
        Step step = STEPS.get(spec.name());
        if (step == null) {
            throw spec.settings()
                    .error("'" + spec.name() + "' is not a step. "
                            + Suggestions.didYouMean(spec.name(), STEPS.keySet()));
        }
        return step;
    }

    private final class Steps implements StepContext {
        private final Upstream upstream;
        private final Tally counts;

        Steps(Upstream upstream, Tally counts) {
            this.counts = counts;
            this.upstream = upstream;
        }

        @Override
        public Optional<List<Batch>> sample() {
            return upstream.sample(context).map(Sample::rows);
        }

        @Override
        public Context run() {
            return context;
        }

        @Override
        public SideInput open(Endpoint from, List<StepSpec> specs) {
            Source opened = resources.add(Connectors.read(from, context));
            Source source = Io.call("read " + from, opened::settled);
            List<Planned> planned = plan(
                    new Upstream(new Input.Located(from), source.schema(), List.of()),
                    specs,
                    source.schema(),
                    new ArrayList<>());
            return new SideInput() {
                @Override
                public Schema schema() {
                    return outputOf(planned, source.schema());
                }

                @Override
                public <P> void drainTo(Sink<P> sink, Projection needed) throws IOException {
                    Tally side = new Tally("read");
                    Tally taken = new Tally(from.toString());
                    taken.neededBy = counts.neededBy;
                    side.neededBy = markNeeded(planned, counts.neededBy);
                    Node first = link(planned, flow.sink(sink, taken, () -> needed, () -> {}));
                    flow.drive(source.read(rejects.collects() ? Projection.ALL : first.needs()), side, first);
                }
            };
        }
    }
}
