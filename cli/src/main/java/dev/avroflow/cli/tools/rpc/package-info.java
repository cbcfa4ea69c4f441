/** The tools for Avro's remote procedure calls, over HTTP or a socket. */
@NullMarked
package dev.avroflow.cli.tools.rpc;

import org.jspecify.annotations.NullMarked;
