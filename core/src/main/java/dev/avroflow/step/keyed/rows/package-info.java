/** Turns rows into the bytes of keys and values, and back. */
@NullMarked
package dev.avroflow.step.keyed.rows;

import org.jspecify.annotations.NullMarked;
