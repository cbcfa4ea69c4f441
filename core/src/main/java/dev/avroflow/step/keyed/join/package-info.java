/** The join step: a hash join where the side fits in memory, and otherwise a merge of sorted entries. */
@NullMarked
package dev.avroflow.step.keyed.join;

import org.jspecify.annotations.NullMarked;
