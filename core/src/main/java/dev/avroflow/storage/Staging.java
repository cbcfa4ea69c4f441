package dev.avroflow.storage;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * The hidden work files beside a local target: {@code .NAME.avroflow-ID.new} for the new content, {@code .old} for a
 * folder that is being replaced, and {@code .lock}. The lock is held for the whole run, so a later run can tell what a
 * killed one left, and clears it.
 */
public final class Staging implements Closeable {
    private static final String LOCK = ".lock";
    private static final int LONGEST_NAME = 48;

    /** Closing any channel on a file drops the whole process's lock on it, so our own are never opened again. */
    private static final Set<Path> OURS = ConcurrentHashMap.newKeySet();

    private final Path target;
    private final Path lockFile;
    private final FileChannel lock;
    private final Deque<Path> createdFolders = new ArrayDeque<>();

    /** Sets up beside the path, or beside what it links to, making any missing folders. */
    public Staging(Path path) throws IOException {
        Path absolute = path.toAbsolutePath().normalize();
        if (absolute.getParent() == null) {
            throw new IOException("it is the root folder");
        }
        for (Path up = absolute.getParent(); up != null && Files.notExists(up); up = up.getParent()) {
            createdFolders.add(up);
        }
        if (!createdFolders.isEmpty()) {
            Files.createDirectories(createdFolders.getFirst());
        }
        target = Files.exists(path)
                ? path.toRealPath()
                : folderOf(path.toAbsolutePath()).toRealPath().resolve(absolute.getFileName());
        recover(target);
        lockFile = target.resolveSibling(prefix(target)
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
                + LOCK);
        OURS.add(lockFile);
        lock = FileChannel.open(lockFile, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
    }

    /** The target's real path. */
    public Path target() {
        return target;
    }

    /** Where the new content is built. */
    public Path fresh() {
        return beside(lockFile, ".new");
    }

    /** Where an old folder waits between the two renames that replace it. */
    Path retired() {
        return beside(lockFile, ".old");
    }

    /** Where other processes write the files that may become part of a new folder. */
    Path attempts() {
        return beside(lockFile, ".attempts");
    }

    /** Whether another run has moved the target aside to replace it. */
    boolean isBeingReplaced() throws IOException {
        return !siblings(target, ".old").isEmpty();
    }

    /** Gives the new file the target's name, unless that exists. Returns whether it did. */
    public boolean publishIfAbsent() throws IOException {
        try {
            try {
                // Unlike a rename, a link never replaces.
                Files.createLink(target, fresh());
            } catch (FileAlreadyExistsException e) {
                throw e;
            } catch (FileSystemException | UnsupportedOperationException noLinks) {
                Files.move(fresh(), target);
            }
        } catch (FileAlreadyExistsException e) {
            return false;
        }
        syncFolder(folderOf(target));
        return true;
    }

    /** Renames the new content over the target. */
    void publish() throws IOException {
        Files.move(fresh(), target, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(folderOf(target));
    }

    /** Gives the new content the permissions of the target that it replaces. */
    void inheritPermissions() throws IOException {
        PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (old != null && Files.exists(target)) {
            Files.setPosixFilePermissions(fresh(), old.readAttributes().permissions());
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            clear(target, lockFile);
        } finally {
            OURS.remove(lockFile);
        }
        for (Path folder : createdFolders) {
            // Fails, as it should, once the folder holds the target.
            if (!folder.toFile().delete()) {
                break;
            }
        }
    }

    /** Clears what killed runs left beside the target, putting back a folder that one had moved aside. */
    static void recover(Path target) throws IOException {
        for (Path lockFile : siblings(target, LOCK)) {
            if (!OURS.contains(lockFile.toAbsolutePath().normalize())) {
                try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.WRITE)) {
                    if (channel.tryLock() != null) {
                        clear(target, lockFile);
                    }
                } catch (NoSuchFileException | AccessDeniedException | OverlappingFileLockException notOursToClear) {
                    // Another user's, or cleared by another run meanwhile.
                }
            }
        }
    }

    /** Deletes a file or a folder with its content, following no link. */
    public static void deleteTree(Path root) throws IOException {
        if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }

    /** Makes a folder's entries durable, where the system can. */
    static void syncFolder(Path folder) {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (IOException unsupported) {
            // Windows and some network file systems cannot; the rename itself has happened.
        }
    }

    private static void clear(Path target, Path lockFile) throws IOException {
        Path fresh = beside(lockFile, ".new");
        Path retired = beside(lockFile, ".old");
        if (Files.exists(retired) && Files.exists(fresh)) {
            Files.move(retired, target);
        }
        deleteTree(retired);
        deleteTree(fresh);
        deleteTree(beside(lockFile, ".attempts"));
        Files.deleteIfExists(lockFile);
    }

    private static List<Path> siblings(Path target, String suffix) {
        Path folder = target.getParent();
        String prefix = folder == null ? "" : prefix(target);
        String[] names = folder == null
                ? null
                : folder.toFile().list((in, name) -> name.startsWith(prefix) && name.endsWith(suffix));
        return names == null
                ? List.of()
                : Arrays.stream(names).map(target::resolveSibling).toList();
    }

    // A long name is cut so that the work files' names stay legal; its hash keeps it apart from its like.
    private static String prefix(Path target) {
        String name = String.valueOf(target.getFileName());
        return "." + (name.length() <= LONGEST_NAME ? name : Integer.toHexString(name.hashCode())) + ".avroflow-";
    }

    private static Path beside(Path lockFile, String suffix) {
        String name = String.valueOf(lockFile.getFileName());
        return lockFile.resolveSibling(name.substring(0, name.length() - LOCK.length()) + suffix);
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.getParent());
    }
}
