/** What Avro schemas mean to avroflow, and how they are parsed, built and merged. */
@NullMarked
package dev.avroflow.schema;

import org.jspecify.annotations.NullMarked;
