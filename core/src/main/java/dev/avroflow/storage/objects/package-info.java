/** Files and all-or-nothing folders on any store of objects. */
@NullMarked
package dev.avroflow.storage.objects;

import org.jspecify.annotations.NullMarked;
