/** The steps that work on each row alone: choosing, computing and filtering. */
@NullMarked
package dev.avroflow.step.row;

import org.jspecify.annotations.NullMarked;
