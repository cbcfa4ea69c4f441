/** PostgreSQL, loaded and read through binary COPY. */
@NullMarked
package dev.avroflow.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
