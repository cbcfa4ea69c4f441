/** Records and schemas in the shapes that the page's grid and tree draw. */
@NullMarked
package dev.avroflow.studio.view;

import org.jspecify.annotations.NullMarked;
