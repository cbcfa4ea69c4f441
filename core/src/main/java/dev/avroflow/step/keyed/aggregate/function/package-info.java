/** The aggregate functions. Each folds a batch on a worker, and merges such partial results exactly. */
@NullMarked
package dev.avroflow.step.keyed.aggregate.function;

import org.jspecify.annotations.NullMarked;
