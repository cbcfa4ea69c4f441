package dev.avroflow.jdbc.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.jdbc.dialect.Dialect;
import dev.avroflow.jdbc.dialect.Sql;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Hands out names that a database takes and that differ in more than letter case, the same on every run. */
public final class Identifiers {
    private final Dialect dialect;
    private final int mostBytes;
    private final Set<String> taken = new HashSet<>();

    private Identifiers(Dialect dialect, int mostBytes) {
        this.dialect = dialect;
        this.mostBytes = mostBytes;
    }

    public static Identifiers forTables(Dialect dialect) {
        return new Identifiers(dialect, dialect.limits().tableNameBytes());
    }

    public static Identifiers forColumns(Dialect dialect) {
        Identifiers names = new Identifiers(dialect, dialect.limits().columnNameBytes());
        dialect.limits().reserved().forEach(names::reserve);
        return names;
    }

    /** The item with that very name, or else the only one whose name differs just in letter case. */
    public static <T> Optional<T> find(String name, Collection<T> items, Function<T, String> nameOf) {
        List<T> alike = items.stream()
                .filter(item -> nameOf.apply(item).equalsIgnoreCase(name))
                .toList();
        return alike.size() == 1
                ? Optional.of(alike.get(0))
                : alike.stream().filter(item -> nameOf.apply(item).equals(name)).findFirst();
    }

    /** Keeps the name from being handed out. Returns whether it was free. */
    public boolean reserve(String name) {
        return taken.add(name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT));
    }

    public String take(String wanted) {
        String legal = dialect.legal(wanted);
        String name = shorten(legal);
        for (int n = 2; !reserve(name); n++) {
            name = shorten(legal + "_" + n);
        }
        return name;
    }

    private String shorten(String name) {
        if (name.getBytes(UTF_8).length <= mostBytes) {
            return name;
        }
        String suffix = "_" + Sql.digest(name);
        CharBuffer rest = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(mostBytes - suffix.length()), true);
        return name.substring(0, rest.position()) + suffix;
    }
}
