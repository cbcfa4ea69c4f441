/** Reads JSON from UTF-8 straight into vectors. */
@NullMarked
package dev.avroflow.json.read;

import org.jspecify.annotations.NullMarked;
