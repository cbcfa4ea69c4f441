/** The programs that the benchmark times, each in a JVM of its own. */
@NullMarked
package dev.avroflow.bench.programs;

import org.jspecify.annotations.NullMarked;
