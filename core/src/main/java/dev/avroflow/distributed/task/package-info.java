/** What runs in a cluster's tasks, and the messages between them and the driver. */
@NullMarked
package dev.avroflow.distributed.task;

import org.jspecify.annotations.NullMarked;
