/** Typed expressions, evaluated a column at a time. */
@NullMarked
package dev.avroflow.expression.term;

import org.jspecify.annotations.NullMarked;
