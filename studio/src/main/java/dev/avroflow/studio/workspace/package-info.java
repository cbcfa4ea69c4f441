/** The folder that the studio serves, and the only way to its files and variables. */
@NullMarked
package dev.avroflow.studio.workspace;

import org.jspecify.annotations.NullMarked;
