/** Where bytes live: local files, standard streams and HTTP. */
@NullMarked
package dev.avroflow.storage;

import org.jspecify.annotations.NullMarked;
