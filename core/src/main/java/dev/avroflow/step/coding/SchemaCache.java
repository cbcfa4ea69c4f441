package dev.avroflow.step.coding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.error.ValueException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One worker's plans for the schemas that rows bring along, by their text. Those used longest ago are dropped.
 *
 * @param <T> a plan
 */
final class SchemaCache<T> {
    private static final int MOST_PLANS = 1024;
    private static final int MOST_CHARACTERS = 4 << 20;

    private final Function<String, T> planner;
    private final Map<String, Supplier<T>> plans = new LinkedHashMap<>(16, 0.75f, true);
    private long characters;
    private byte[] lastText = new byte[0];
    private @Nullable Supplier<T> last;

    /** The planner throws a {@code ValueException} for a text that is of no use, which is remembered too. */
    SchemaCache(Function<String, T> planner) {
        this.planner = planner;
    }

    T get(byte[] text, int length) {
        Supplier<T> plan = last;
        if (plan == null || !Arrays.equals(text, 0, length, lastText, 0, lastText.length)) {
            lastText = Arrays.copyOf(text, length);
            plan = plans.computeIfAbsent(new String(lastText, UTF_8), this::plan);
            last = plan;
            for (Iterator<String> oldest = plans.keySet().iterator();
                    plans.size() > MOST_PLANS || characters > MOST_CHARACTERS;
                    oldest.remove()) {
                characters -= oldest.next().length();
            }
        }
        return plan.get();
    }

    private Supplier<T> plan(String text) {
        characters += text.length();
        try {
            T plan = planner.apply(text);
            return () -> plan;
        } catch (ValueException refusal) {
            return () -> {
                throw refusal.copy();
            };
        }
    }
}
