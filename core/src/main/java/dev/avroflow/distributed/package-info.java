/** What a distributed run asks of a cluster. The driver and the tasks build on it, and know nothing of Spark. */
@NullMarked
package dev.avroflow.distributed;

import org.jspecify.annotations.NullMarked;
