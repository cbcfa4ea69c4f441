/** Small programs that use the library. */
@NullMarked
package dev.avroflow.examples;

import org.jspecify.annotations.NullMarked;
