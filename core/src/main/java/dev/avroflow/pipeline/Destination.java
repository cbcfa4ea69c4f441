package dev.avroflow.pipeline;

import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Target;
import java.io.IOException;
import org.apache.avro.Schema;

/** A pipeline's target: a location, or code. */
public sealed interface Destination {
    /** A target at a location. */
    record Located(Endpoint endpoint) implements Destination {}

    /** A target that a program supplies. It is begun anew if the run starts again with a settled schema. */
    @FunctionalInterface
    non-sealed interface Supplied extends Destination {
        Target<?> begin(Schema schema, Context context) throws IOException;
    }
}
