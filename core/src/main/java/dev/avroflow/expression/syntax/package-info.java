/** The text of SQL expressions, and the tree that it parses to. Nothing here knows of types. */
@NullMarked
package dev.avroflow.expression.syntax;

import org.jspecify.annotations.NullMarked;
