/** Databases as targets: the transaction, and the loading of batches into it. */
@NullMarked
package dev.avroflow.jdbc.write;

import org.jspecify.annotations.NullMarked;
