package dev.avroflow.studio.explore;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The few readings that pages have asked about lately. The others are stopped, which frees their files and memory. */
final class Readings<R extends Reading> {
    private static final int MOST = 4;

    private final Map<Object, R> byUse = new LinkedHashMap<>();

    synchronized R get(Object key, Supplier<R> starter) {
        R reading = Objects.requireNonNullElseGet(byUse.remove(key), starter);
        reading.touch();
        byUse.put(key, reading);
        if (byUse.size() > MOST) {
            drop(byUse.keySet().iterator().next());
        }
        return reading;
    }

    synchronized void drop(Object key) {
        Optional.ofNullable(byUse.remove(key)).ifPresent(Reading::stop);
    }

    synchronized void dropIf(Predicate<Reading> unwanted) {
        Map.copyOf(byUse).forEach((key, reading) -> {
            if (unwanted.test(reading)) {
                drop(key);
            }
        });
    }
}
