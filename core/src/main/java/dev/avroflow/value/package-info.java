/** Single values: as text, as Java objects, and as exact numbers and times. */
@NullMarked
package dev.avroflow.value;

import org.jspecify.annotations.NullMarked;
