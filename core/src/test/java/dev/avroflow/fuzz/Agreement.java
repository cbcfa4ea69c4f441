package dev.avroflow.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Whether a value as we write it means what another reader found in the input, which may spell it otherwise. */
public final class Agreement {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();
    private static final Pattern TIME =
            Pattern.compile("[+-]?\\d+-\\d\\d-\\d\\d(T.*)?|\\d\\d:\\d\\d:\\d\\d.*|-?Infinity|NaN");

    private Agreement() {}

    /** The values of a text, as Jackson reads them. */
    public static List<JsonNode> parse(byte[] text) throws IOException {
        try (JsonParser parser = JSON.createParser(text);
                MappingIterator<JsonNode> values = JSON.readValues(parser, JsonNode.class)) {
            return values.readAll();
        }
    }

    /** The rows as Jackson reads our JSON of them. */
    public static List<JsonNode> of(Rows rows) throws IOException {
        return parse(String.join("\n", rows.json()).getBytes(UTF_8));
    }

    /** Compares a value with the input's. With a schema, keys and texts may have been matched loosely. */
    static void check(JsonNode ours, JsonNode theirs, boolean inferred) {
        if (theirs.isObject() && ours.isObject()) {
            theirs.properties().forEach(entry -> {
                if (inferred || ours.has(entry.getKey())) {
                    check(ours.path(entry.getKey()), entry.getValue(), inferred);
                }
            });
            ours.properties()
                    .forEach(entry -> require(
                            !inferred
                                    || theirs.has(entry.getKey())
                                    || entry.getValue().isNull(),
                            ours,
                            theirs));
        } else if (theirs.isArray() && ours.isArray()) {
            require(ours.size() == theirs.size(), ours, theirs);
            IntStream.range(0, ours.size()).forEach(i -> check(ours.get(i), theirs.get(i), inferred));
        } else if (theirs.isNull() || theirs.isContainerNode()) {
            require(ours.equals(theirs), ours, theirs);
        } else if (inferred || ours.isNumber()) {
            require(!inferred || ours.getNodeType() == theirs.getNodeType() || theirs.isDouble(), ours, theirs);
            checkCell(ours, theirs.asText());
        }
    }

    /** Compares a scalar with the text of a cell, as far as the JDK can read that text. */
    public static void checkCell(JsonNode ours, String cell) {
        String bare = cell.strip();
        if (ours.isNull()) {
            require(bare.isEmpty(), ours, cell);
        } else if (ours.isNumber()) {
            Rows.attempt(() -> new BigDecimal(bare))
                    .ifPresent(number -> require(
                            number.compareTo(ours.decimalValue()) == 0
                                    // A float or double is written with the fewest digits that mean it.
                                    || (!ours.isIntegralNumber()
                                            && (number.doubleValue() == ours.doubleValue()
                                                    || (number.precision() > 7
                                                            && number.floatValue() == ours.floatValue()))),
                            ours,
                            cell));
        } else if (ours.isBoolean()) {
            require(ours.booleanValue() == bare.matches("(?i)true|1|t|y|yes"), ours, cell);
        } else if (!ours.asText().equals(cell)) {
            require(TIME.matcher(ours.asText()).matches(), ours, cell);
            instant(bare).ifPresent(time -> require(instant(ours.asText()).equals(Optional.of(time)), ours, cell));
        }
    }

    private static Optional<Instant> instant(String text) {
        String full = text.matches("\\d\\d:.*")
                ? "1970-01-01T" + text
                : text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
        return Rows.attempt(() -> OffsetDateTime.parse(full.matches(".*:.*[-+Z].*") ? full : full + "Z")
                .toInstant());
    }

    private static void require(boolean agree, Object ours, Object theirs) {
        if (!agree) {
            throw new AssertionError("We read " + ours + " for " + theirs);
        }
    }
}
