/** Column actions: which ones suit a column, what they ask, and the steps that they become. */
@NullMarked
package dev.avroflow.studio.wrangle;

import org.jspecify.annotations.NullMarked;
