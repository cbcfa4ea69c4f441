package dev.avroflow.avro;

import dev.avroflow.bytes.Words;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** Avro's single-object encoding: each datum follows a marker and its schema's fingerprint. */
public final class SingleObjectFormat extends DatumFormat {
    private static final byte[] MARKER = {(byte) 0xc3, 1};

    @Override
    public String name() {
        return "single-object";
    }

    @Override
    public List<String> extensions() {
        return List.of("single-object");
    }

    @Override
    public byte[] prefix(Schema schema) {
        byte[] prefix = Arrays.copyOf(MARKER, MARKER.length + Long.BYTES);
        Words.putLong(prefix, MARKER.length, SchemaNormalization.parsingFingerprint64(schema));
        return prefix;
    }
}
