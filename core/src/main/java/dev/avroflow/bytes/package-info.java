/** Byte arrays handled a word at a time. */
@NullMarked
package dev.avroflow.bytes;

import org.jspecify.annotations.NullMarked;
