package dev.avroflow.storage.objects;

import java.io.IOException;

/** A store whose folders exist by themselves, so that a failed run may have made one. */
public interface RealFolders {
    boolean exists(String folder) throws IOException;

    void deleteIfEmpty(String folder) throws IOException;
}
