/** SQL's operators, and the conversions that make their operands agree. */
@NullMarked
package dev.avroflow.expression.operator;

import org.jspecify.annotations.NullMarked;
