package dev.avroflow.studio.pipelines;

import dev.avroflow.studio.workspace.Workspace;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens drafts, and keeps their samples, so that an edit runs only the steps that it changed. */
public final class Drafts {
    private static final int MOST_KEPT = 200;

    private final Workspace workspace;
    private final Map<Object, SoftReference<Object>> kept = new LinkedHashMap<>(16, 0.75f, true);

    public Drafts(Workspace workspace) {
        this.workspace = workspace;
    }

    /** The pipeline with this text, as if it were saved at the path. It fails if the text is not YAML. */
    public Draft of(String path, String text) {
        return new Draft(this, path, text);
    }

    public Workspace workspace() {
        return workspace;
    }

    /** Forgets every sample, for when data may have changed where no file's date shows it. */
    synchronized void forget() {
        kept.clear();
    }

    /** What was worked out for the key, or else is now. A slow source holds up no other. */
    <T> T kept(Object key, Class<T> type, Supplier<T> work) {
        Object found = find(key);
        if (found != null) {
            return type.cast(found);
        }
        T result = work.get();
        keep(key, result);
        return result;
    }

    private synchronized @Nullable Object find(Object key) {
        SoftReference<Object> reference = kept.get(key);
        return reference == null ? null : reference.get();
    }

    private synchronized void keep(Object key, Object value) {
        kept.put(key, new SoftReference<>(value));
        if (kept.size() > MOST_KEPT) {
            kept.remove(kept.keySet().iterator().next());
        }
    }
}
