/** The steps that group, match or order rows by a key, and spill to disk past the memory budget. */
@NullMarked
package dev.avroflow.step.keyed;

import org.jspecify.annotations.NullMarked;
