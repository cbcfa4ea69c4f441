/** Storage that is reached through a client library. */
@NullMarked
package dev.avroflow.cloud;

import org.jspecify.annotations.NullMarked;
