/** CSV and TSV. */
@NullMarked
package dev.avroflow.csv;

import org.jspecify.annotations.NullMarked;
