/** The schema designer: a schema's text as a tree that can be inspected, checked and edited. */
@NullMarked
package dev.avroflow.studio.design;

import org.jspecify.annotations.NullMarked;
