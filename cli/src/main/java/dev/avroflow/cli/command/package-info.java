/** The commands that read and move data, and what they share. */
@NullMarked
package dev.avroflow.cli.command;

import org.jspecify.annotations.NullMarked;
