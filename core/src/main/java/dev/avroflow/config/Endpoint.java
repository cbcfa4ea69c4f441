package dev.avroflow.config;

import dev.avroflow.error.Secrets;
import dev.avroflow.error.UsageException;
import java.util.List;
import java.util.stream.Collectors;

/** A source or target as the user names it. Only a source may have several locations. */
public record Endpoint(List<String> locations, Options options) {
    /** The location of standard input or output. */
    public static final String STANDARD_STREAM = "-";

    public Endpoint {
        locations = List.copyOf(locations);
        if (locations.isEmpty() || locations.contains("")) {
            throw new UsageException(
                    "A location is missing. Give a file, a folder, a URL, or - for a standard stream.");
        }
    }

    public static Endpoint of(String... locations) {
        return new Endpoint(List.of(locations), Options.NONE);
    }

    /** The first location. */
    public String location() {
        return locations.get(0);
    }

    public Endpoint with(Option option, Object value) {
        return with(option.name(), value);
    }

    public Endpoint with(String option, Object value) {
        return new Endpoint(locations, options.with(option, value));
    }

    /** The locations, without credentials. */
    @Override
    public String toString() {
        return locations.stream().map(Secrets::mask).collect(Collectors.joining(", "));
    }
}
