/** MariaDB and MySQL. */
@NullMarked
package dev.avroflow.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
