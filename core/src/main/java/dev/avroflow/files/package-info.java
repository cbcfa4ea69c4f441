/** Files and folders as sources and targets: joins a storage to a format. */
@NullMarked
package dev.avroflow.files;

import org.jspecify.annotations.NullMarked;
