/** What the engine asks of steps. Each step is planned against a schema before any data is read. */
@NullMarked
package dev.avroflow.step;

import org.jspecify.annotations.NullMarked;
