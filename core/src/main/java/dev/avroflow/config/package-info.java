/** Options and settings, the same whether they come from flags, a pipeline file or Java. */
@NullMarked
package dev.avroflow.config;

import org.jspecify.annotations.NullMarked;
