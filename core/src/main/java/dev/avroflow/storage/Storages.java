package dev.avroflow.storage;

import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import dev.avroflow.modules.Modules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds the storage for a location, and the files that the location stands for. */
public final class Storages {
    private static final Pattern SCHEME = Pattern.compile("^([A-Za-z][A-Za-z0-9+.-]+)://");

    private Storages() {}

    /** Whether the location starts with a scheme, and so is not a path. */
    public static boolean isUrl(String location) {
        return SCHEME.matcher(location).find() || location.startsWith("file:/") || location.startsWith("jdbc:");
    }

    public static Storage of(String location) {
        // Local files come first, so that they load no other storage.
        Storage local = new LocalStorage();
        if (local.handles(location)) {
            return local;
        }
        return Modules.find("cloud", Storage.class, storage -> storage.handles(location))
                .orElseThrow(() -> unsupported(location));
    }

    /** The files of a file, folder or glob, by name. In folders and globs, hidden files and markers are passed over. */
    public static List<InputFile> files(String location) {
        return files(location, of(location));
    }

    static List<InputFile> files(String location, Storage storage) {
        try {
            Optional<InputFile> file = location.endsWith("/") ? Optional.empty() : storage.file(location);
            if (file.isPresent()) {
                return List.of(file.get());
            }
            Optional<Map<String, InputFile>> folder = storage.list(location, Integer.MAX_VALUE);
            if (folder.isPresent()) {
                return select(folder.get(), path -> true, location + " holds no files.");
            }
            Glob glob = globOf(location, storage);
            return select(storage.list(glob), glob::matches, "No file matches " + location + ".");
        } catch (IOException e) {
            throw DataException.cannot("read " + location, e);
        }
    }

    /** A folder that exists is meant literally, whatever brackets its name has. */
    private static Glob globOf(String location, Storage storage) throws IOException {
        Glob glob = Glob.of(location).orElseThrow(() -> new NoSuchFileException(location));
        int end = location.indexOf('/', glob.folder().length()) + 1;
        while (end > 0
                && storage instanceof LocalStorage
                && Files.isDirectory(LocalStorage.pathOf(location.substring(0, end)))) {
            glob = Glob.of(location, end).orElseThrow(() -> new NoSuchFileException(location));
            end = location.indexOf('/', glob.folder().length()) + 1;
        }
        return glob;
    }

    private static List<InputFile> select(Map<String, InputFile> files, Predicate<String> wanted, String ifNone) {
        List<InputFile> selected = new TreeMap<>(files)
                .entrySet().stream()
                        .filter(file -> !FileNames.isHidden(file.getKey()) && wanted.test(file.getKey()))
                        .map(Map.Entry::getValue)
                        .toList();
        if (selected.isEmpty()) {
            throw new DataException(ifNone + " Names that start with . or _ are passed over.");
        }
        return selected;
    }

    /** The refusal of a folder as a target that is one file. */
    public static UsageException isFolder(String location) {
        return new UsageException(location + " is a folder. End it with / to write part files, or name a file.");
    }

    /** The refusal of a file as a target that is a folder. */
    public static UsageException isFile(String location) {
        return new UsageException(location + " is a file, not a folder.");
    }

    /** The refusal of a scheme that no storage knows. */
    public static UsageException unsupported(String location) {
        return new UsageException("Cannot open " + location + ": that kind of URL is not supported.");
    }

    /** The refusal of a target that exists, under the mode CREATE. */
    public static DataException exists(String location) {
        return new DataException(
                location + " exists already. Give --mode replace to replace it, or --mode append to add to it.");
    }
}
