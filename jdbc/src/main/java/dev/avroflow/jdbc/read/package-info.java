/** Databases as sources: tables and queries, streamed and decoded on the workers. */
@NullMarked
package dev.avroflow.jdbc.read;

import org.jspecify.annotations.NullMarked;
