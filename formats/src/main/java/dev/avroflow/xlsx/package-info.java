/** Excel's workbooks, streamed one row at a time. */
@NullMarked
package dev.avroflow.xlsx;

import org.jspecify.annotations.NullMarked;
