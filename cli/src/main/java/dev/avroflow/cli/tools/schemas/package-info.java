/** The tools for schemas, protocols and IDL, which use Apache's own libraries. */
@NullMarked
package dev.avroflow.cli.tools.schemas;

import org.jspecify.annotations.NullMarked;
