package dev.avroflow.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.config.Mode;
import dev.avroflow.error.UsageException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The machine's own file system: paths and {@code file:} URLs. */
public final class LocalStorage implements Storage {
    private final Confinement confinement;

    public LocalStorage() {
        this(new Confinement(null));
    }

    LocalStorage(Confinement confinement) {
        this.confinement = confinement;
    }

    @Override
    public boolean handles(String location) {
        return location.startsWith("file:/") || !Storages.isUrl(location);
    }

    /** The path of a location that this storage handles. */
    public static Path pathOf(String location) {
        try {
            if (!location.startsWith("file:/")) {
                return Path.of(location);
            }
            String path = location.replaceFirst("^file:(//(localhost)?(?=/))?", "");
            return Path.of(URLDecoder.decode(path.replace("+", "%2B"), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new UsageException("'" + location + "' is not a valid path: " + e.getMessage(), e);
        }
    }

    /** The file at a path, under another name. */
    public static InputFile fileAt(Path path, String name) throws IOException {
        return new LocalFile(name, path, Files.readAttributes(path, BasicFileAttributes.class));
    }

    @Override
    public Optional<InputFile> file(String location) throws IOException {
        Path path = pathOf(location);
        if (Files.notExists(path) || Files.isDirectory(path)) {
            return Optional.empty();
        }
        return Optional.of(
                Files.readAttributes(path, BasicFileAttributes.class).isOther()
                        ? new PipeFile(location, new FileInputStream(path.toFile()))
                        : fileAt(path, location));
    }

    @Override
    public Optional<Map<String, InputFile>> list(String folder, int depth) throws IOException {
        Path root = pathOf(folder);
        // A killed run may have moved it aside, and a script may have made an empty one since.
        if (Files.notExists(root) || isEmptyFolder(root)) {
            Staging.recover(root);
        }
        if (!Files.isDirectory(root)) {
            return Optional.empty();
        }
        Map<String, InputFile> files = new TreeMap<>();
        Files.walkFileTree(root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path within, BasicFileAttributes attributes) {
                if (!confinement.admits(within)
                        && FileNames.isHidden(root.relativize(within).toString())) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                confinement.check(within);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                // A link that leads nowhere is listed, so that reading it fails instead of leaving it out.
                if (attributes.isRegularFile() || attributes.isSymbolicLink()) {
                    String path = root.relativize(file).toString().replace(File.separatorChar, '/');
                    files.put(path, new LocalFile(FileNames.within(folder, path), file, attributes));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return Optional.of(files);
    }

    @Override
    public Optional<List<FolderEntry>> children(String folder) throws IOException {
        if (!Files.isDirectory(pathOf(folder))) {
            return Optional.empty();
        }
        try (Stream<Path> paths = Files.list(pathOf(folder))) {
            return Optional.of(paths.filter(confinement::admits)
                    .map(Path::toFile)
                    .filter(file -> file.isDirectory() || file.isFile())
                    .map(file -> new FolderEntry(file.getName(), file.isDirectory(), file.length()))
                    .toList());
        }
    }

    @Override
    public StagedFile stageFile(String location, Mode mode) throws IOException {
        Path path = pathOf(location);
        if (Files.exists(path)
                && Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
            OutputStream device = new FileOutputStream(path.toFile(), true);
            return new UnstagedStream(device, device);
        }
        return new LocalStagedFile(location, path, mode);
    }

    @Override
    public StagedFolder stageFolder(String location, Mode mode) throws IOException {
        // The new folder is built beside the old one.
        if (!confinement.admits(pathOf(location).resolve(".."))) {
            throw new UsageException(
                    location + " is the studio's whole folder. Write to a folder within it, such as out/.");
        }
        return new LocalStagedFolder(location, pathOf(location), mode);
    }

    @Override
    public InputFile reopen(FileHandle handle) throws IOException {
        InputFile file = fileAt(pathOf(handle.location()), handle.name());
        if (file.length() != handle.length()
                || !file.handle().orElseThrow().version().equals(handle.version())) {
            throw new FileChangedException();
        }
        return file;
    }

    @Override
    public FolderAttempt attempt(FolderToken token) throws IOException {
        return new LocalAttempt(Path.of(token.run()));
    }

    private static boolean isEmptyFolder(Path path) {
        String[] names = path.toFile().list();
        return names != null && names.length == 0;
    }

    private record LocalFile(String name, Path path, long length, long modified) implements InputFile {
        LocalFile(String name, Path path, BasicFileAttributes attributes) {
            this(name, path, attributes.size(), attributes.lastModifiedTime().to(TimeUnit.MICROSECONDS));
        }

        @Override
        public Optional<FileHandle> handle() {
            return Optional.of(new FileHandle(name, path.toAbsolutePath().toString(), length, Long.toString(modified)));
        }

        @Override
        public InputStream open(long offset) throws IOException {
            return Channels.newInputStream(FileChannel.open(path).position(offset));
        }
    }
}
