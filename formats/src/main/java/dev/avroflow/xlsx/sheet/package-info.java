/** What reading and writing share: a sheet's limits, and its ways to hold text and time. */
@NullMarked
package dev.avroflow.xlsx.sheet;

import org.jspecify.annotations.NullMarked;
