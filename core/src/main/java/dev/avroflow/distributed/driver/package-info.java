/** Plans a distributed run, checks its tasks' results in order, and commits its targets. */
@NullMarked
package dev.avroflow.distributed.driver;

import org.jspecify.annotations.NullMarked;
