/** Finds the parts that a run loads only when it needs them. */
@NullMarked
package dev.avroflow.modules;

import org.jspecify.annotations.NullMarked;
