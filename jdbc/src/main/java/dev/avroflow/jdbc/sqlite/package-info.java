/** SQLite, the embedded database. */
@NullMarked
package dev.avroflow.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;
