/** The failures that reach users. Each message names the place, the value and the remedy. */
@NullMarked
package dev.avroflow.error;

import org.jspecify.annotations.NullMarked;
