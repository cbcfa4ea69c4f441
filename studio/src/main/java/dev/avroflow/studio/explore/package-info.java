/** Browsing folders and databases, and looking into a source. */
@NullMarked
package dev.avroflow.studio.explore;

import org.jspecify.annotations.NullMarked;
