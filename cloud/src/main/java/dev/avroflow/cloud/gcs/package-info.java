/** Google Cloud Storage. */
@NullMarked
package dev.avroflow.cloud.gcs;

import org.jspecify.annotations.NullMarked;
