/** The rules that expressions and keyed steps share: which types go together, and how values are ordered. */
@NullMarked
package dev.avroflow.expression.type;

import org.jspecify.annotations.NullMarked;
