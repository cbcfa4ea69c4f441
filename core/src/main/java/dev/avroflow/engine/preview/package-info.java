/** Takes the start of a source through a pipeline, and writes nothing. */
@NullMarked
package dev.avroflow.engine.preview;

import org.jspecify.annotations.NullMarked;
