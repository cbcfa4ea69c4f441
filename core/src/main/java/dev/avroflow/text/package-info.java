/** What the text formats share: cutting a file into chunks of whole records, and making batches of them. */
@NullMarked
package dev.avroflow.text;

import org.jspecify.annotations.NullMarked;
