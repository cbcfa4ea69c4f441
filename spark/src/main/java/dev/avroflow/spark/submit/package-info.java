/** Starts a run on Spark: in a process that has Spark's classes, or through spark-submit. */
@NullMarked
package dev.avroflow.spark.submit;

import org.jspecify.annotations.NullMarked;
