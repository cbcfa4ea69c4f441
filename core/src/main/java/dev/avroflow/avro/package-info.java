/** Avro as a source and a target: container files, bare datums and single-object messages. */
@NullMarked
package dev.avroflow.avro;

import org.jspecify.annotations.NullMarked;
