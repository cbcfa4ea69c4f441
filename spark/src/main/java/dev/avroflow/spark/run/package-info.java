/** Spark as the workers of a distributed run. */
@NullMarked
package dev.avroflow.spark.run;

import org.jspecify.annotations.NullMarked;
