package dev.avroflow.parquet.read;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives the pages of one column chunk in order. */
interface PageSource {
    /** The next page, or null after the last. */
    Pages.@Nullable Page next() throws IOException;
}
