package dev.avroflow.distributed;

import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Items that are made as they are asked for. */
@FunctionalInterface
public interface Pull<T> {
    /** The next item, or null after the last. */
    @Nullable
    T next();

    default Iterator<T> iterator() {
        return Stream.generate(() -> Optional.ofNullable(next()))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .iterator();
    }
}
