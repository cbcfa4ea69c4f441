/** The nest step, which builds nested records from flat rows. */
@NullMarked
package dev.avroflow.step.keyed.nest;

import org.jspecify.annotations.NullMarked;
