/** What differs between databases, and the standard SQL and JDBC that serve where nothing does. */
@NullMarked
package dev.avroflow.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
