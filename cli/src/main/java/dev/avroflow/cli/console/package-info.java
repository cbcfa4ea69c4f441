/** The terminal: streams, progress, summaries and tables. */
@NullMarked
package dev.avroflow.cli.console;

import org.jspecify.annotations.NullMarked;
