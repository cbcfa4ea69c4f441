package dev.avroflow.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Builds container files byte by byte, for what no proper writer would produce. */
public final class Containers {
    static final byte[] SYNC = "0123456789abcdef".getBytes(UTF_8);

    private final Bytes bytes = new Bytes().put("Obj\1");

    public Containers(byte[] schema, String codec) {
        bytes.put(longs(2));
        for (byte[] text :
                List.of("avro.schema".getBytes(UTF_8), schema, "avro.codec".getBytes(UTF_8), codec.getBytes(UTF_8))) {
            bytes.put(longs(text.length)).put(text);
        }
        bytes.put(0).put(SYNC);
    }

    Containers(Object schema, String codec) {
        this(schema.toString().replace('\'', '"').getBytes(UTF_8), codec);
    }

    Containers(Object schema) {
        this(schema, "null");
    }

    static byte[] longs(long... values) {
        Bytes out = new Bytes();
        Arrays.stream(values).forEach(value -> Varints.write(out, value));
        return out.toArray();
    }

    public Containers block(long records, byte[] data) {
        bytes.put(longs(records, data.length)).put(data).put(SYNC);
        return this;
    }

    Containers raw(byte[] more) {
        bytes.put(more);
        return this;
    }

    int size() {
        return bytes.length();
    }

    public byte[] toArray() {
        return bytes.toArray();
    }

    Path in(Path folder) throws IOException {
        return Files.write(folder.resolve("made.avro"), bytes.toArray());
    }
}
