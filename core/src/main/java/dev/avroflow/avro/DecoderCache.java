package dev.avroflow.avro;

import dev.avroflow.avro.binary.DatumDecoder;
import dev.avroflow.schema.Projection;
import java.util.IdentityHashMap;
import org.apache.avro.Schema;

/** Plans each schema once for all the files that have it. */
final class DecoderCache {
    private final IdentityHashMap<Schema, IdentityHashMap<Projection, DatumDecoder>> decoders = new IdentityHashMap<>();

    synchronized DatumDecoder of(Schema rows, Projection needed) {
        return decoders.computeIfAbsent(rows, key -> new IdentityHashMap<>())
                .computeIfAbsent(needed, key -> new DatumDecoder(rows, needed));
    }
}
