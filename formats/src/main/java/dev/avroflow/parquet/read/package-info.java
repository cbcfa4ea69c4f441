/** Streams the pages of Parquet's columns, and puts batches together from them. */
@NullMarked
package dev.avroflow.parquet.read;

import org.jspecify.annotations.NullMarked;
