package dev.avroflow.batch;

import static java.util.Objects.requireNonNull;

import dev.avroflow.error.ValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Joins the actions for a record's fields into one action on its {@link RecordVector}.
 *
 * <p>A loop over the fields would make a call that the JIT cannot predict for each value. So every few fields get a
 * private copy of the class {@link FieldChain}, in which their actions are constants and can be inlined. The copy is
 * made of that class's own bytes: nothing from a schema becomes code.
 *
 * @param <C> the actions' context
 */
public final class FieldActions<C> {
    /** Beyond this, compiling the copies would cost more than it saves. */
    private static final int MOST_CHAINED = 512;

    private static final byte[] TEMPLATE = readTemplate();

    /** An action on the field at the position, or on the record itself where that is negative. */
    record Link(int position, @Nullable String name, ValueAction<Object> action) {
        Vector operand(Vector record) {
            return position < 0 ? record : ((RecordVector) record).field(position);
        }

        ValueException locate(ValueException refusal) {
            return name == null ? refusal : refusal.inField(name);
        }
    }

    private final List<Link> links = new ArrayList<>();

    /** Adds an action on a field, whose name goes into the path of any refusal. */
    public FieldActions<C> add(Schema.Field field, ValueAction<C> action) {
        return add(field.pos(), field.name(), action);
    }

    /** Adds an action on the vector at a position. A name goes into the path of any refusal. */
    @SuppressWarnings("unchecked") // Only ever run with a C, through the result of build.
    public FieldActions<C> add(int position, @Nullable String name, ValueAction<C> action) {
        links.add(new Link(position, name, (ValueAction<Object>) action));
        return this;
    }

    /** Adds an action on the record itself. */
    public FieldActions<C> addWhole(ValueAction<C> action) {
        return add(-1, null, action);
    }

    /** An action that runs the added ones in order. */
    @SuppressWarnings("unchecked")
    public ValueAction<C> build() {
        return (ValueAction<C>) (links.size() > MOST_CHAINED ? loop(links.toArray(Link[]::new)) : chain(links));
    }

    private static ValueAction<Object> loop(Link[] links) {
        return (context, vector, row) -> {
            for (Link link : links) {
                try {
                    link.action().run(context, link.operand(vector), row);
                } catch (ValueException refusal) {
                    throw link.locate(refusal);
                }
            }
        };
    }

    @SuppressWarnings("unchecked")
    private static ValueAction<Object> chain(List<Link> links) {
        if (links.size() > FieldChain.LENGTH) {
            List<Link> groups = new ArrayList<>();
            for (int i = 0; i < links.size(); i += FieldChain.LENGTH) {
                groups.add(new Link(-1, null, chain(links.subList(i, Math.min(links.size(), i + FieldChain.LENGTH)))));
            }
            return chain(groups);
        }
        try {
            return (ValueAction<Object>) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(TEMPLATE, List.copyOf(links), true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot copy FieldChain", e);
        }
    }

    private static byte[] readTemplate() {
        try (InputStream in = requireNonNull(FieldActions.class.getResourceAsStream("FieldChain.class"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
