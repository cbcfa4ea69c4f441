/** Takes batches apart into columns, and gathers those into pages and row groups. */
@NullMarked
package dev.avroflow.parquet.write;

import org.jspecify.annotations.NullMarked;
