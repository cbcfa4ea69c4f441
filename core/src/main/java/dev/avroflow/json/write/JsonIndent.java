package dev.avroflow.json.write;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;

/** Spreads the compact JSON of {@link JsonWriters} over indented lines. Numbers and strings keep their bytes. */
public final class JsonIndent {
    private JsonIndent() {}

    /** The action with its output indented by two spaces a level. */
    public static ValueAction<Bytes> around(ValueAction<Bytes> compact) {
        return (out, vector, row) -> {
            Bytes json = new Bytes();
            compact.run(json, vector, row);
            indent(json.array(), json.length(), out);
        };
    }

    private static void indent(byte[] json, int length, Bytes out) {
        int depth = 0;
        int at = 0;
        while (at < length) {
            byte next = json[at];
            int end = at + 1;
            boolean opens = next == '{' || next == '[';
            if (next == '"') {
                while (json[end] != '"') {
                    end += json[end] == '\\' ? 2 : 1;
                }
                end++;
            } else if (opens && (json[end] == '}' || json[end] == ']')) {
                opens = false;
                end++;
            } else if (next == '}' || next == ']') {
                newLine(out, --depth);
            }
            out.put(json, at, end - at);
            if (opens || next == ',') {
                newLine(out, opens ? ++depth : depth);
            } else if (next == ':') {
                out.put(' ');
            }
            at = end;
        }
    }

    private static void newLine(Bytes out, int depth) {
        out.put('\n').put("  ".repeat(depth));
    }
}
