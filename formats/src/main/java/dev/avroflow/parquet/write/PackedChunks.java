package dev.avroflow.parquet.write;

import dev.avroflow.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Util;

/** What the footer says of a row group's chunks, kept serialised until then: as objects it takes far more memory. */
final class PackedChunks extends AbstractList<ColumnChunk> {
    private final List<byte[]> packed = new ArrayList<>();

    void pack(ColumnMetaData chunk) throws IOException {
        Bytes bytes = new Bytes();
        Util.writeColumnMetaData(chunk, bytes.asStream(), null, null);
        packed.add(bytes.toArray());
    }

    @Override
    public ColumnChunk get(int column) {
        try {
            return new ColumnChunk(0)
                    .setMeta_data(Util.readColumnMetaData(new ByteArrayInputStream(packed.get(column)), null, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public int size() {
        return packed.size();
    }
}
