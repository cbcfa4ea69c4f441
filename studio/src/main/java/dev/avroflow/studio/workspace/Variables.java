package dev.avroflow.studio.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.error.Secrets;
import dev.avroflow.error.UsageException;
import dev.avroflow.pipeline.file.Environment;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What pipelines may read as {@code ${env.NAME}}: the variables that were granted, and passwords typed since. */
final class Variables {
    private static final String MASK = "***";
    private static final int NAME_DIGITS = 8;

    /** What holds a parameter is filled in by the pipeline, and would no longer be as a variable's value. */
    private static final Pattern PARAMETER = Pattern.compile("\\$\\{[\\w.-]+}");

    private final Map<String, String> values;
    private final Environment environment;

    Variables(Map<String, String> granted) {
        values = new ConcurrentHashMap<>(granted);
        environment = new Environment(
                values, "The studio sees only those that it is started with, as in 'avroflow studio --env NAME'.");
    }

    Environment environment() {
        return environment;
    }

    /** The location with a variable in place of each password, so that it can stand in a link or a file. */
    String withoutSecrets(String location) {
        String[] around = Secrets.mask(location).split(Pattern.quote(MASK), -1);
        Matcher secrets = Pattern.compile(
                        Stream.of(around).map(Pattern::quote).collect(Collectors.joining("(.*)")), Pattern.DOTALL)
                .matcher(location);
        if (!secrets.matches()) {
            throw new UsageException(
                    "Cannot tell where the password is in " + location + ". Escape its punctuation with %.");
        }
        StringBuilder safe = new StringBuilder(around[0]);
        for (int i = 1; i < around.length; i++) {
            String secret = secrets.group(i);
            safe.append(
                            secret.isEmpty() || PARAMETER.matcher(secret).find()
                                    ? secret
                                    : keep(secret, i + " " + Secrets.mask(location)))
                    .append(around[i]);
        }
        return safe.toString();
    }

    /** The name follows from the place, so that a pipeline saved on another day never gets another host's password. */
    private String keep(String secret, String place) {
        String name = "SECRET_"
                + Digests.of(place.getBytes(UTF_8)).substring(0, NAME_DIGITS).toUpperCase(Locale.ROOT);
        values.put(name, secret);
        return "${env." + name + "}";
    }
}
