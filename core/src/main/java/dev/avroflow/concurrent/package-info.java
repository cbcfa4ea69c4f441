/** Threads: workers whose results come in order, and work beside a caller. */
@NullMarked
package dev.avroflow.concurrent;

import org.jspecify.annotations.NullMarked;
