/** Runs a pipeline on one machine: splits on the workers, writes in order, and one commit at the end. */
@NullMarked
package dev.avroflow.engine;

import org.jspecify.annotations.NullMarked;
