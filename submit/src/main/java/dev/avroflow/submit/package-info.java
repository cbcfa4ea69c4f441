/** The program of avroflow-spark.jar. */
@NullMarked
package dev.avroflow.submit;

import org.jspecify.annotations.NullMarked;
