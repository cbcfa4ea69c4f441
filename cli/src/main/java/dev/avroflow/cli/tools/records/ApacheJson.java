package dev.avroflow.cli.tools.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import dev.avroflow.connector.Encoder;
import dev.avroflow.connector.FileEncoding;
import dev.avroflow.connector.RowEncoding;
import dev.avroflow.json.AvroJsonFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.HexFormat;
import org.apache.avro.Schema;

/** Avro's JSON encoding in the very bytes of Apache's encoder: its layout, and its escapes beyond U+FFFF. */
final class ApacheJson implements FileEncoding<Bytes> {
    private final RowEncoding lines;

    ApacheJson(Schema rows, boolean pretty) {
        ValueAction<Bytes> compact = AvroJsonFormat.writer(rows);
        // As a separator and a tail, line ends leave an empty line where there are no records, as in avro-tools.
        lines = new RowEncoding("", pretty ? indented(compact) : compact, "\n", "\n");
    }

    @Override
    public Encoder<Bytes> encoder() {
        Encoder<Bytes> encoder = lines.encoder();
        return (batch, refusals) -> withSurrogates(encoder.encode(batch, refusals));
    }

    @Override
    public FileWriter<Bytes> open(OutputStream out) throws IOException {
        return lines.open(out);
    }

    private static Bytes withSurrogates(Bytes json) {
        int at = nextFourByteCharacter(json, 0);
        if (at == json.length()) {
            return json;
        }
        Bytes escaped = new Bytes(json.length() + json.length() / 8);
        HexFormat hex = HexFormat.of().withUpperCase();
        int done = 0;
        while (at < json.length()) {
            escaped.put(json.array(), done, at - done);
            String pair = new String(json.array(), at, 4, UTF_8);
            escaped.put("\\u" + hex.toHexDigits(pair.charAt(0)) + "\\u" + hex.toHexDigits(pair.charAt(1)));
            done = at + 4;
            at = nextFourByteCharacter(json, done);
        }
        return escaped.put(json.array(), done, json.length() - done);
    }

    /** Finds a byte whose four high bits are set, or else the end. */
    private static int nextFourByteCharacter(Bytes json, int from) {
        byte[] bytes = json.array();
        int end = json.length();
        int at = from;
        // Such characters are rare, so whole runs are ruled out first.
        while (end - at > 32
                && (leads(bytes, at) | leads(bytes, at + 8) | leads(bytes, at + 16) | leads(bytes, at + 24)) == 0) {
            at += 32;
        }
        while (at < end && leads(bytes, at) == 0) {
            at += Long.BYTES;
        }
        return at >= end ? end : Math.min(end, at + Words.firstFlagged(leads(bytes, at)));
    }

    private static long leads(byte[] bytes, int at) {
        long word = Words.getLong(bytes, at);
        long pairs = word & (word << 1);
        return pairs & (pairs << 2) & Words.HIGH_BITS;
    }

    private static ValueAction<Bytes> indented(ValueAction<Bytes> compact) {
        return (out, vector, row) -> {
            Bytes json = new Bytes(256);
            compact.run(json, vector, row);
            indent(json.array(), json.length(), out);
        };
    }

    /** Objects spread over lines, and arrays stay on theirs. */
    private static void indent(byte[] json, int length, Bytes out) {
        BitSet isObject = new BitSet();
        int depth = 0;
        int objects = 0;
        int at = 0;
        while (at < length) {
            byte next = json[at];
            int end = at + 1;
            switch (next) {
                case '"' -> {
                    while (json[end] != '"') {
                        end += json[end] == '\\' ? 2 : 1;
                    }
                    out.put(json, at, ++end - at);
                }
                case '{', '[' -> {
                    out.put(next);
                    if (json[end] == '}' || json[end] == ']') {
                        out.put(' ').put(json[end++]);
                    } else {
                        isObject.set(++depth, next == '{');
                        objects += next == '{' ? 1 : 0;
                        space(out, next == '{', objects);
                    }
                }
                case '}', ']' -> {
                    depth--;
                    objects -= next == '}' ? 1 : 0;
                    space(out, next == '}', objects).put(next);
                }
                case ',' -> space(out.put(next), isObject.get(depth), objects);
                case ':' -> out.put(' ').put(next).put(' ');
                default -> out.put(next);
            }
            at = end;
        }
    }

    private static Bytes space(Bytes out, boolean newLine, int level) {
        out.put(newLine ? '\n' : ' ');
        for (int i = 0; newLine && i < level; i++) {
            out.put(' ').put(' ');
        }
        return out;
    }
}
