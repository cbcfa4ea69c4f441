/** The tools that convert records to and from JSON, text and bare datums. */
@NullMarked
package dev.avroflow.cli.tools.records;

import org.jspecify.annotations.NullMarked;
