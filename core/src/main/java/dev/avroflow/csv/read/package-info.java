/** Reads delimited text: its records, its header, and its cells. */
@NullMarked
package dev.avroflow.csv.read;

import org.jspecify.annotations.NullMarked;
