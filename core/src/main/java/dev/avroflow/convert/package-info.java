/** Converts values from one schema to another, exactly or not at all. Avro's schema resolution is one case. */
@NullMarked
package dev.avroflow.convert;

import org.jspecify.annotations.NullMarked;
