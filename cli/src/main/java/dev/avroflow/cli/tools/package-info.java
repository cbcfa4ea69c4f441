/** What the commands of avro-tools share: its flags, its way with files, and its exit codes. */
@NullMarked
package dev.avroflow.cli.tools;

import org.jspecify.annotations.NullMarked;
