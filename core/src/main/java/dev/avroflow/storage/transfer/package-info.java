/** Reading over a network: in parallel ranges, and on from where a connection broke. */
@NullMarked
package dev.avroflow.storage.transfer;

import org.jspecify.annotations.NullMarked;
