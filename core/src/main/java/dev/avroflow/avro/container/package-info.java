/** Avro's object container file: its header, blocks and codecs. */
@NullMarked
package dev.avroflow.avro.container;

import org.jspecify.annotations.NullMarked;
