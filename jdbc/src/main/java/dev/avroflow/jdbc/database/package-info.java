/** Finding and opening a database, and what its sources and targets share. */
@NullMarked
package dev.avroflow.jdbc.database;

import org.jspecify.annotations.NullMarked;
