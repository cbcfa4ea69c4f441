/** The functions of the expression language: a table for each family, and those that users add. */
@NullMarked
package dev.avroflow.expression.function;

import org.jspecify.annotations.NullMarked;
