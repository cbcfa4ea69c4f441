package dev.avroflow.storage;

import dev.avroflow.config.Mode;
import dev.avroflow.error.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local file built beside its target and renamed into place. Appending builds a copy, to stay all or nothing. */
final class LocalStagedFile implements StagedFile {
    private final String location;
    private final Mode mode;
    private final Staging staging;
    private final DurableStream stream;
    private @Nullable List<Object> appendedTo;

    LocalStagedFile(String location, Path path, Mode mode) throws IOException {
        this.location = location;
        this.mode = mode;
        if (Files.isDirectory(path)) {
            throw Storages.isFolder(location);
        }
        if (mode == Mode.CREATE && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            Staging.recover(path);
            throw Storages.exists(location);
        }
        if (Files.exists(path) && !Files.isWritable(path)) {
            throw new AccessDeniedException(location);
        }
        staging = new Staging(path);
        try {
            stream = new DurableStream(staging.fresh());
            staging.inheritPermissions();
            if (mode == Mode.APPEND && Files.exists(staging.target())) {
                appendedTo = Staging.versionOf(staging.target());
                try (InputStream old = Files.newInputStream(staging.target())) {
                    old.transferTo(stream);
                }
            }
        } catch (IOException e) {
            staging.close();
            throw e;
        }
    }

    @Override
    public OutputStream stream() {
        return stream;
    }

    @Override
    public void prepare() throws IOException {
        stream.close();
        if (mode == Mode.CREATE && Files.exists(staging.target())) {
            throw Storages.exists(location);
        }
    }

    @Override
    public void commit() throws IOException {
        if (mode == Mode.REPLACE) {
            staging.alone(staging::publish);
        } else if (appendedTo != null) {
            staging.alone(this::publishIfUnchanged);
        } else if (!staging.publishIfAbsent()) {
            throw mode == Mode.CREATE ? Storages.exists(location) : changed();
        }
    }

    @Override
    public void close() throws IOException {
        try (staging) {
            stream.abandon();
        }
    }

    private void publishIfUnchanged() throws IOException {
        if (Files.notExists(staging.target())
                || !Staging.versionOf(staging.target()).equals(appendedTo)) {
            throw changed();
        }
        staging.publish();
    }

    private DataException changed() {
        return new DataException(
                location + " changed while this run was appending to it. Nothing was added; run it again.");
    }
}
