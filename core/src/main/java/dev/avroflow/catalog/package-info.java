/** Schema files of every kind, and the types that they define for each other. */
@NullMarked
package dev.avroflow.catalog;

import org.jspecify.annotations.NullMarked;
