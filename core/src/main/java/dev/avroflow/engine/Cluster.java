package dev.avroflow.engine;

import dev.avroflow.pipeline.PipelineSpec;

/** Runs pipelines on Spark. It is found by {@link java.util.ServiceLoader}, which keeps Spark out of the core. */
public interface Cluster {
    /** A run that has not started. */
    Execution execution(PipelineSpec spec, RunSettings settings, SparkOptions spark);
}
