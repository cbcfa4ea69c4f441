/** Writes rows as typed cells of one sheet. */
@NullMarked
package dev.avroflow.xlsx.write;

import org.jspecify.annotations.NullMarked;
