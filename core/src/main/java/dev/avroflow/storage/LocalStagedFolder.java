package dev.avroflow.storage;

import static java.util.Objects.requireNonNull;

import dev.avroflow.config.Mode;
import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * A local folder built beside its target and renamed into place. An existing folder is first renamed aside, so for an
 * instant there is none, and never a partial one. If the process dies then, {@link Staging} puts the old one back.
 */
final class LocalStagedFolder implements StagedFolder {
    /** A disk syncs many small files together in about the time of one. */
    private static final int MOST_SYNCING = 32;

    private final String location;
    private final Mode mode;
    private final Staging staging;
    private final Set<DurableStream> streams = new HashSet<>();
    private final Deque<DurableStream> syncing = new ArrayDeque<>();

    /** What the old folder held when the new one was finished, with the version of each. */
    private final Map<Path, List<Object>> seen = new HashMap<>();

    LocalStagedFolder(String location, Path path, Mode mode) throws IOException {
        this.location = location;
        this.mode = mode;
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw Storages.isFile(location);
        }
        if (Files.exists(path) && Path.of("").toRealPath().startsWith(path.toRealPath())) {
            throw new UsageException(
                    location + " holds the working folder. Write to a folder of its own, such as out/.");
        }
        staging = new Staging(path);
        try {
            staging.alone(() -> check(content(staging.target())));
            Files.createDirectory(staging.fresh());
            staging.inheritPermissions();
        } catch (IOException | RuntimeException e) {
            staging.close();
            throw e;
        }
    }

    @Override
    public OutputStream create(String path) throws IOException {
        DurableStream stream = new DurableStream(placeFor(path));
        streams.add(stream);
        return new ProxyOutputStream(stream) {
            @Override
            public void close() throws IOException {
                if (streams.remove(stream)) {
                    syncing.add(stream);
                    stream.finish();
                    awaitSyncs(MOST_SYNCING);
                }
            }
        };
    }

    @Override
    public FolderToken token() throws IOException {
        return new FolderToken(
                location, Files.createDirectories(staging.attempts()).toString());
    }

    @Override
    public void accept(Receipt receipt) throws IOException {
        for (Map.Entry<String, String> file : receipt.tickets().entrySet()) {
            Files.move(staging.attempts().resolve(file.getValue()), placeFor(file.getKey()));
        }
    }

    @Override
    public void prepare() throws IOException {
        awaitSyncs(0);
        staging.alone(this::lookAtOld);
        for (Path path : content(staging.fresh())) {
            if (Files.isDirectory(staging.fresh().resolve(path))) {
                Staging.syncFolder(staging.fresh().resolve(path));
            }
        }
        Staging.syncFolder(staging.fresh());
    }

    @Override
    public void commit() throws IOException {
        staging.alone(this::swap);
    }

    @Override
    public void close() throws IOException {
        try (staging) {
            streams.addAll(syncing);
            for (DurableStream stream : streams) {
                stream.abandon();
            }
        }
    }

    private void awaitSyncs(int allBut) throws IOException {
        while (syncing.size() > allBut) {
            syncing.remove().close();
        }
    }

    private void lookAtOld() throws IOException {
        Set<Path> old = content(staging.target());
        check(old);
        for (Path path : old) {
            seen.put(path, Staging.versionOf(staging.target().resolve(path)));
            if (mode == Mode.APPEND) {
                carryOver(staging.target().resolve(path), staging.fresh().resolve(path));
            }
        }
    }

    private void swap() throws IOException {
        Set<Path> old = content(staging.target());
        check(old);
        if (!isAsSeen(old)) {
            throw changed();
        }
        if (Files.exists(staging.target())) {
            Files.move(staging.target(), staging.retired(), StandardCopyOption.ATOMIC_MOVE);
            // Other programs do not wait for their turn, and what they add must not be deleted.
            if (!content(staging.retired()).equals(old)) {
                throw changed();
            }
        } else if (staging.isBeingReplaced()) {
            throw changed();
        }
        staging.publish();
    }

    private boolean isAsSeen(Set<Path> old) throws IOException {
        for (Path path : old) {
            if (!Staging.versionOf(staging.target().resolve(path)).equals(seen.get(path))) {
                return false;
            }
        }
        return old.size() == seen.size();
    }

    private Path placeFor(String path) throws IOException {
        Path file = staging.fresh().resolve(path);
        Files.createDirectories(requireNonNull(file.getParent()));
        return file;
    }

    private void check(Set<Path> content) {
        if (mode == Mode.CREATE && !content.isEmpty()) {
            throw Storages.exists(location);
        }
        for (Path path : content) {
            if (mode == Mode.REPLACE && !Files.isDirectory(staging.target().resolve(path))) {
                PartNames.requireReplaceable(location, path.toString().replace(File.separatorChar, '/'));
            }
        }
    }

    private void carryOver(Path old, Path copy) throws IOException {
        if (Files.isDirectory(old, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(copy);
        } else if (!Files.exists(copy, LinkOption.NOFOLLOW_LINKS)) {
            try {
                Files.createLink(copy, old);
            } catch (FileSystemException | UnsupportedOperationException noLinks) {
                Files.copy(old, copy, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
            }
        } else if (!copy.endsWith(PartNames.SUCCESS)) {
            throw changed();
        }
    }

    /** Everything below a folder, parents first. */
    private static Set<Path> content(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            return Set.of();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.skip(1).map(folder::relativize).collect(Collectors.toCollection(LinkedHashSet::new));
        }
    }

    private DataException changed() {
        return new DataException(
                location + " was changed by another program during this run. Nothing was written; run it again.");
    }
}
