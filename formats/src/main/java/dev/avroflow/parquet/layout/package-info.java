/** How Avro's types and Parquet's columns correspond, in both directions. */
@NullMarked
package dev.avroflow.parquet.layout;

import org.jspecify.annotations.NullMarked;
