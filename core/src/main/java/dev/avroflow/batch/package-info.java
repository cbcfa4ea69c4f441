/** The data model: batches of records held as trees of column vectors. */
@NullMarked
package dev.avroflow.batch;

import org.jspecify.annotations.NullMarked;
