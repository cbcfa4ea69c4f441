/** Entries of key bytes and value bytes, and their sorting in bounded memory. Nothing here knows of rows. */
@NullMarked
package dev.avroflow.step.keyed.shuffle;

import org.jspecify.annotations.NullMarked;
