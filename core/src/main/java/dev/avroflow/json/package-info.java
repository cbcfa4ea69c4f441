/** The JSON formats: lines, one array, and Avro's tagged encoding. */
@NullMarked
package dev.avroflow.json;

import org.jspecify.annotations.NullMarked;
