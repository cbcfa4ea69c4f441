/** Reads one sheet's cells, and gives them the types of a schema. */
@NullMarked
package dev.avroflow.xlsx.read;

import org.jspecify.annotations.NullMarked;
