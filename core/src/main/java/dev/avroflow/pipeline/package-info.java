/** The pipeline as one immutable model, which every interface builds. */
@NullMarked
package dev.avroflow.pipeline;

import org.jspecify.annotations.NullMarked;
