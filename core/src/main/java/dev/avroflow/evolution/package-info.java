/** What changed between two versions of a schema, and who can still read whom. */
@NullMarked
package dev.avroflow.evolution;

import org.jspecify.annotations.NullMarked;
