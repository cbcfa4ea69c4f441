/** Runs pipelines on Spark. */
@NullMarked
package dev.avroflow.spark;

import org.jspecify.annotations.NullMarked;
