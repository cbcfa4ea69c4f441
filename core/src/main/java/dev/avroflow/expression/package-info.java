/** SQL expressions: typed against a schema before any data is read, and evaluated on batches. */
@NullMarked
package dev.avroflow.expression;

import org.jspecify.annotations.NullMarked;
