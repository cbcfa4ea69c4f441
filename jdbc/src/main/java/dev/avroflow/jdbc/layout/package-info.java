/** How nested records lie in tables: the plan, the way there, the way back and the stored record of it. */
@NullMarked
package dev.avroflow.jdbc.layout;

import org.jspecify.annotations.NullMarked;
