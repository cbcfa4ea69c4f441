/** The pipeline document: its diagram, forms, edits, previews and runs. */
@NullMarked
package dev.avroflow.studio.pipelines;

import org.jspecify.annotations.NullMarked;
