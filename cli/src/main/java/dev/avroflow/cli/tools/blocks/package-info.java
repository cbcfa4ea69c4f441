/** The tools that work on a container's header and blocks, and leave its records encoded. */
@NullMarked
package dev.avroflow.cli.tools.blocks;

import org.jspecify.annotations.NullMarked;
