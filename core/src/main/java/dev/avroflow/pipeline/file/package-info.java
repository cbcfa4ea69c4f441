/** The pipeline file: YAML with parameters, read into the pipeline's model. */
@NullMarked
package dev.avroflow.pipeline.file;

import org.jspecify.annotations.NullMarked;
