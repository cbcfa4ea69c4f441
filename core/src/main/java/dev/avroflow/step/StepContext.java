package dev.avroflow.step;

import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Sink;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;

/** What a run offers to a step that is being planned. */
public interface StepContext {
    Context run();

    /** A second input, with steps of its own, such as a join's. It is closed when the run ends. */
    SideInput open(Endpoint from, List<StepSpec> steps);

    /** A planned source and its steps. */
    interface SideInput {
        Schema schema();

        /** Reads everything into the sink, on the run's workers. Its refused records join the run's. */
        <P> void drainTo(Sink<P> sink) throws IOException;
    }
}
