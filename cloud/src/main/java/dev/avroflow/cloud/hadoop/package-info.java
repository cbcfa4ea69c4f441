/** HDFS and the other file systems of Hadoop's client. */
@NullMarked
package dev.avroflow.cloud.hadoop;

import org.jspecify.annotations.NullMarked;
