package dev.avroflow.spark.submit;

import dev.avroflow.engine.Cluster;
import dev.avroflow.engine.Execution;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.engine.SparkOptions;
import dev.avroflow.pipeline.PipelineSpec;

/** Runs on the Spark of this process, if {@code spark-submit} started it, and otherwise starts such a process. */
public final class SparkCluster implements Cluster {
    @Override
    public Execution execution(PipelineSpec spec, RunSettings settings, SparkOptions spark) {
        return SparkCluster.class.getResource("/org/apache/spark/SparkContext.class") == null
                ? new SubmittedRun(spec, settings, spark)
                : new ContextRun(spec, settings, spark);
    }
}
