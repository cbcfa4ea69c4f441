package dev.avroflow.evolution;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Finds the counterparts of fields or branches in an older schema. Equal items are told apart by identity. */
final class Pairing {
    private Pairing() {}

    /** For each new item that has one, its old counterpart, by the first rule that finds a free one. */
    static <T> IdentityHashMap<T, T> pair(List<T> now, List<T> old, List<BiPredicate<T, T>> rules) {
        IdentityHashMap<T, T> origins = new IdentityHashMap<>();
        List<T> free = new ArrayList<>(old);
        for (BiPredicate<T, T> rule : rules) {
            for (T item : now) {
                for (int i = 0; i < free.size() && !origins.containsKey(item); i++) {
                    if (rule.test(item, free.get(i))) {
                        origins.put(item, free.remove(i));
                    }
                }
            }
        }
        return origins;
    }

    static <T> List<T> unpaired(List<T> old, IdentityHashMap<T, T> origins) {
        Set<T> paired = Collections.newSetFromMap(new IdentityHashMap<>());
        paired.addAll(origins.values());
        return old.stream().filter(item -> !paired.contains(item)).toList();
    }
}
