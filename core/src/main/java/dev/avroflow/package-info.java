/** The Java library: {@link dev.avroflow.Pipeline} for whole jobs, and readers and writers of single records. */
@NullMarked
package dev.avroflow;

import org.jspecify.annotations.NullMarked;
