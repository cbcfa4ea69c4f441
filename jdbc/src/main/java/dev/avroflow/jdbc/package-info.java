/** Databases as sources and targets. */
@NullMarked
package dev.avroflow.jdbc;

import org.jspecify.annotations.NullMarked;
