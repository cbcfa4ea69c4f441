/** What to ask a database for, and the schema that its answer has. */
@NullMarked
package dev.avroflow.jdbc.read.plan;

import org.jspecify.annotations.NullMarked;
