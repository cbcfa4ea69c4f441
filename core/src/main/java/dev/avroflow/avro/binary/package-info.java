/** Avro's binary encoding of values, to and from vectors. */
@NullMarked
package dev.avroflow.avro.binary;

import org.jspecify.annotations.NullMarked;
