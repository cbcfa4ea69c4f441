package dev.avroflow.engine;

import dev.avroflow.config.Option;
import dev.avroflow.error.AvroflowException;
import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Readers and writers advise the flags of {@code copy}. In a pipeline file those are keys. */
public final class FlagsAsKeys {
    private static final Pattern FLAG = Pattern.compile("(?<= )--(?:(?:from|to)-(?=format))?([a-z][a-z0-9-]*)");

    private FlagsAsKeys() {}

    /** The failure, with the key for each flag that it names. Its own words stay, since they may quote data. */
    public static AvroflowException explain(AvroflowException failure) {
        String keys = keysFor(String.valueOf(failure.getMessage()));
        if (keys.isEmpty()) {
            return failure;
        }
        String message = failure.getMessage() + "\nIn a pipeline file, give the source, target or step " + keys + ".";
        return failure instanceof UsageException
                ? new UsageException(message, failure)
                : new DataException(message, failure);
    }

    /** Such as {@code 'format:' for --from-format}; empty if the message names no option's flag. */
    public static String keysFor(String message) {
        return FLAG.matcher(message)
                .results()
                .flatMap(flag -> option(flag.group(1)).map(option -> keyOf(option) + " for " + flag.group()).stream())
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private static Optional<Option> option(String name) {
        return Stream.concat(
                        Stream.of(Option.FORMAT, Option.SCHEMA, Option.MODE),
                        Connectors.all().stream()
                                .flatMap(connector -> Stream.concat(
                                        connector.readOptions().stream(), connector.writeOptions().stream())))
                .filter(option -> option.name().equals(name))
                .findFirst();
    }

    private static String keyOf(Option option) {
        return "'" + option.name().replace('-', '_') + (option.arity() == Option.Arity.FLAG ? ": true'" : ":'");
    }
}
