package dev.avroflow.batch;

import static java.util.Objects.requireNonNull;

import dev.avroflow.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** A collection's items or a union's branch. It is made on first use, which lets a type contain itself. */
final class Child {
    private final @Nullable VectorFactory factory;
    private final @Nullable Bytes heap;
    private final int capacity;
    private @Nullable Vector vector;
    private int used;

    Child(VectorFactory factory, int capacity, Bytes heap) {
        this.factory = factory;
        this.capacity = capacity;
        this.heap = heap;
    }

    Child(Vector vector) {
        this.factory = null;
        this.capacity = 0;
        this.heap = null;
        this.vector = vector;
    }

    Vector vector() {
        Vector made = vector;
        return made != null ? made : create();
    }

    /** Sets aside rows and returns the first. */
    int allocate(int count) {
        int first = used;
        used = Math.addExact(first, count);
        vector().reserve(used);
        return first;
    }

    private Vector create() {
        Vector made = requireNonNull(factory).create(capacity, requireNonNull(heap));
        vector = made;
        return made;
    }
}
