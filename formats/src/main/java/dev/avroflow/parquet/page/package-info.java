/** The encodings and compressions of Parquet's pages. */
@NullMarked
package dev.avroflow.parquet.page;

import org.jspecify.annotations.NullMarked;
