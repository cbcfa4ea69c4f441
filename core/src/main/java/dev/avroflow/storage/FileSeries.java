package dev.avroflow.storage;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Opens files by their handles, in the order in which they will be read. */
public final class FileSeries {
    private final Map<Class<?>, Storage.Reopener> reopeners = new HashMap<>();

    public InputFile add(FileHandle handle) throws IOException {
        Storage storage = Storages.of(handle.location());
        InputFile stored = reopeners
                .computeIfAbsent(storage.getClass(), kind -> storage.reopener())
                .reopen(handle);
        return handle.gunzipped() ? new GunzippedFile(stored) : stored;
    }
}
