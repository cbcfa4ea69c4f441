/** Finds the types that hold every value of some text without loss. */
@NullMarked
package dev.avroflow.infer;

import org.jspecify.annotations.NullMarked;
