/** Times avroflow beside its peers, on the same files in one run. */
@NullMarked
package dev.avroflow.bench;

import org.jspecify.annotations.NullMarked;
