/** What the engine asks of sources, targets and file formats. */
@NullMarked
package dev.avroflow.connector;

import org.jspecify.annotations.NullMarked;
