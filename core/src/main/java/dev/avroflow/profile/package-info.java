/** Statistics of each field, gathered in one pass and in fixed memory. */
@NullMarked
package dev.avroflow.profile;

import org.jspecify.annotations.NullMarked;
