/** The steps that parse a field's bytes or text into fields, and write fields into one. */
@NullMarked
package dev.avroflow.step.coding;

import org.jspecify.annotations.NullMarked;
