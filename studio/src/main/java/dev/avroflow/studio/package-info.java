/** The web studio. */
@NullMarked
package dev.avroflow.studio;

import org.jspecify.annotations.NullMarked;
