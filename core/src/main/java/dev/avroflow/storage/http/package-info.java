/** Files that a web server offers, for reading. */
@NullMarked
package dev.avroflow.storage.http;

import org.jspecify.annotations.NullMarked;
