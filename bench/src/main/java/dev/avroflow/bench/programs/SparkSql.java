package dev.avroflow.bench.programs;

import java.nio.file.Path;

/** Runs a statement on a warm Spark, and prints its time. Reflection keeps Spark's jars out of the build. */
public final class SparkSql {
    private SparkSql() {}

    /** The statement that writes the rows of a query, in which {@code %s} stands for the source. */
    public static String statement(Path target, String format, String query, Path source) {
        return "insert overwrite directory '" + target + "' using " + format + " "
                + query.replace("%s", source.toString());
    }

    /** Takes the statement to time, and one to warm up with. */
    public static void main(String[] args) throws ReflectiveOperationException {
        System.getProperties().putIfAbsent("spark.master", "local[*]");
        System.setProperty("spark.app.name", "bench");
        System.setProperty("spark.ui.enabled", "false");
        System.setProperty(
                "spark.sql.shuffle.partitions",
                String.valueOf(Runtime.getRuntime().availableProcessors()));
        System.setProperty("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
        Object builder = Class.forName("org.apache.spark.sql.SparkSession")
                .getMethod("builder")
                .invoke(null);
        Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
        var sql = session.getClass().getMethod("sql", String.class);
        sql.invoke(session, args[1]);
        long start = System.nanoTime();
        sql.invoke(session, args[0]);
        System.out.println("seconds=" + (System.nanoTime() - start) / 1e9);
        System.exit(0);
    }
}
