/** Amazon S3 and the stores that imitate it. */
@NullMarked
package dev.avroflow.cloud.s3;

import org.jspecify.annotations.NullMarked;
