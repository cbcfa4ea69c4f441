/** The aggregate step: workers fold each batch, and the partial results are merged by key. */
@NullMarked
package dev.avroflow.step.keyed.aggregate;

import org.jspecify.annotations.NullMarked;
