/** Values as JSON: plain, or in Avro's tagged encoding. */
@NullMarked
package dev.avroflow.json.write;

import org.jspecify.annotations.NullMarked;
