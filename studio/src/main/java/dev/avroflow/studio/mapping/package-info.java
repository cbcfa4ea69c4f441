/** The mapping editor: {@code select} and {@code nest} steps as lines between two trees. */
@NullMarked
package dev.avroflow.studio.mapping;

import org.jspecify.annotations.NullMarked;
