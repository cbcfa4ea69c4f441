package dev.avroflow.expression.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.avroflow.config.Setting;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.syntax.Parser;
import dev.avroflow.expression.syntax.Segment;
import dev.avroflow.expression.syntax.Syntax;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path of keys and indexes into JSON text that has no schema. */
final class JsonPath {
    private static final JsonFactory JSON = new JsonFactory();

    /** A value as it is written, and its text if it is a scalar. */
    private record Found(String json, JsonToken first, String text) {}

    /** A String for each key, and an Integer for each index. */
    private final List<Object> steps = new ArrayList<>();

    JsonPath(Setting path) {
        for (Segment segment : Parser.path(path).segments()) {
            steps.add(stepOf(segment));
        }
    }

    static boolean isJson(String json) {
        try {
            search(json, List.of());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The value at the path: as it is written, or else a scalar's text. Of repeated keys the last counts. */
    @Nullable
    String find(String json, boolean asWritten) {
        Found found;
        try {
            found = search(json, steps);
        } catch (IOException e) {
            throw new ValueException(json, "is not valid JSON", "Mend the value, or guard the call with is_json(...).");
        }
        if (found == null || asWritten) {
            return found == null ? null : found.json();
        } else if (found.first().isStructStart()) {
            throw new ValueException(
                    found.json(), "is not a string, number or boolean", "Use json_query(...), or a longer path.");
        }
        return found.first() == JsonToken.VALUE_NULL ? null : found.text();
    }

    private static Object stepOf(Segment segment) {
        if (segment instanceof Segment.Name name) {
            return name.name();
        } else if (segment instanceof Segment.Word word) {
            return word.word();
        } else if (segment instanceof Segment.Index index && index.index() instanceof Syntax.Constant constant) {
            if (constant.form() == Syntax.Constant.Form.STRING) {
                return constant.text();
            } else if (constant.text().matches("\\d{1,9}")) {
                return Integer.valueOf(constant.text());
            }
        }
        throw segment.place().error("a JSON path has only keys, and indexes from 0.");
    }

    private static @Nullable Found search(String json, List<Object> steps) throws IOException {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new EOFException();
            }
            Found found = within(parser, json, steps);
            if (parser.nextToken() != null) {
                throw new IOException("More follows the value");
            }
            return found;
        }
    }

    /** Searches the value at the parser, and leaves the parser at its last token. */
    private static @Nullable Found within(JsonParser parser, String json, List<Object> steps) throws IOException {
        JsonToken first = parser.currentToken();
        if (steps.isEmpty()) {
            int start = (int) parser.currentTokenLocation().getCharOffset();
            String text = parser.getText();
            parser.skipChildren();
            int end = first.isStructStart() || first == JsonToken.VALUE_STRING
                    ? (int) parser.currentLocation().getCharOffset()
                    : start + text.length();
            return new Found(json.substring(start, end), first, text);
        }
        Found found = null;
        for (int index = 0; first.isStructStart() && !parser.nextValue().isStructEnd(); index++) {
            if (steps.get(0).equals(first == JsonToken.START_OBJECT ? parser.currentName() : index)) {
                found = within(parser, json, steps.subList(1, steps.size()));
            } else {
                parser.skipChildren();
            }
        }
        return found;
    }
}
