package dev.avroflow.bench.programs;

import dev.avroflow.Pipeline;
import java.nio.file.Path;
import java.util.Map;

/** Runs a pipeline file on a warm Spark, as {@link SparkSql} runs a statement, and prints its time. */
public final class SparkPipeline {
    private SparkPipeline() {}

    /** Takes the file, the source to time, the one to warm up with, and the target. */
    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName("org.apache.spark.SparkContext").getMethod("getOrCreate").invoke(null);
        run(args[0], args[2], args[3]);
        long start = System.nanoTime();
        run(args[0], args[1], args[3]);
        System.out.println("seconds=" + (System.nanoTime() - start) / 1e9);
        System.exit(0);
    }

    private static void run(String file, String source, String target) {
        Pipeline.load(Path.of(file), Map.of("source", source, "target", target + "/"))
                .option("mode", "replace")
                .spark(System.getProperty("spark.master"))
                .run();
    }
}
