package dev.avroflow.evolution;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that were found so far. */
final class ChangeLog {
    private final List<Change> changes = new ArrayList<>();

    void add(String path, String description, Compatibility compatibility, String advice) {
        changes.add(new Change(path.isEmpty() ? "$" : path, description, compatibility, advice));
    }

    List<Change> all() {
        return Collections.unmodifiableList(changes);
    }

    /** A default as a description gives it. */
    static String shown(@Nullable Object value) {
        return value == null ? "none" : value.toString();
    }
}
