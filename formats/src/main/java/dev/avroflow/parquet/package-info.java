/** Parquet, read and written column by column. */
@NullMarked
package dev.avroflow.parquet;

import org.jspecify.annotations.NullMarked;
