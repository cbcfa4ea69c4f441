/** What a run did. */
@NullMarked
package dev.avroflow.report;

import org.jspecify.annotations.NullMarked;
