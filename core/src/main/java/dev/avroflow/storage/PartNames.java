package dev.avroflow.storage;

import dev.avroflow.error.DataException;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of the files in a folder target. */
public final class PartNames {
    /** The empty file by which other tools know that a folder is complete. */
    public static final String SUCCESS = "_SUCCESS";

    /** The file by which avroflow's readers know which files count, where a folder cannot be renamed. */
    public static final String MANIFEST = ".avroflow-manifest";

    private static final Pattern NUMBERED = Pattern.compile("part-(\\d{1,15})\\D.*");
    private static final Pattern REPLACEABLE =
            Pattern.compile("(?:[^/]+=[^/]*/)*(?:\\.?part-[^/]*|\\.?_SUCCESS[^/]*|\\.DS_Store|\\.avroflow-manifest"
                    + "|_(?:common_)?metadata|_(?:started|committed)_[^/]*|[^/]+_\\$folder\\$)");

    private PartNames() {}

    public static String of(long number, String extension) {
        return String.format(Locale.ROOT, "part-%05d.%s", number, extension);
    }

    /** The name of one among the files that a cluster's task writes under one number. */
    public static String of(long number, long file, String extension) {
        return String.format(Locale.ROOT, "part-%05d-%05d.%s", number, file, extension);
    }

    /** The number after the highest among the paths, so that added parts are read after the old ones. */
    public static long nextNumber(Collection<String> paths) {
        return paths.stream()
                        .map(path -> NUMBERED.matcher(FileNames.baseName(path)))
                        .filter(Matcher::matches)
                        .mapToLong(name -> Long.parseLong(name.group(1)))
                        .max()
                        .orElse(-1)
                + 1;
    }

    /** Refuses to replace a folder with a file that no job wrote: a mistyped target must not cost anyone their files. */
    public static void requireReplaceable(String folder, String path) {
        if (!REPLACEABLE.matcher(path).matches()) {
            throw new DataException("Cannot replace " + folder + ": it holds " + path
                    + ", which is not a part file and would be deleted. Move it, or write to another folder.");
        }
    }
}
