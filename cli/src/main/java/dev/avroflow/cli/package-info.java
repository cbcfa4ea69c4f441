/** The entry point of the command line. */
@NullMarked
package dev.avroflow.cli;

import org.jspecify.annotations.NullMarked;
