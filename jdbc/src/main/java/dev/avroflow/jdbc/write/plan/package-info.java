/** What a load will do to a database, decided before anything is written. */
@NullMarked
package dev.avroflow.jdbc.write.plan;

import org.jspecify.annotations.NullMarked;
