package dev.avroflow.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** A file of one row group as pages that can be changed, and joined again with right offsets and no checksums. */
final class TakenApart {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
    private static final int TAIL = 8;

    static final class Page {
        final PageHeader header;
        byte[] content;

        Page(InputStream in) throws IOException {
            header = Util.readPageHeader(in);
            header.unsetCrc();
            content = in.readNBytes(header.compressed_page_size);
        }

        void setContent(byte[] changed) {
            header.uncompressed_page_size += changed.length - content.length;
            header.compressed_page_size = changed.length;
            content = changed;
        }
    }

    final List<List<Page>> columns = new ArrayList<>();
    private final FileMetaData footer;

    TakenApart(byte[] file) throws IOException {
        int size = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - TAIL);
        footer = Util.readFileMetaData(new ByteArrayInputStream(file, file.length - TAIL - size, size));
        for (ColumnChunk chunk : footer.row_groups.get(0).columns) {
            ColumnMetaData column = chunk.meta_data;
            long start = column.dictionary_page_offset > 0 ? column.dictionary_page_offset : column.data_page_offset;
            InputStream in = new ByteArrayInputStream(file, (int) start, (int) column.total_compressed_size);
            List<Page> pages = new ArrayList<>();
            while (in.available() > 0) {
                pages.add(new Page(in));
            }
            columns.add(pages);
        }
    }

    byte[] join(Consumer<FileMetaData> lastChange) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(MAGIC);
        for (int i = 0; i < columns.size(); i++) {
            ColumnMetaData column = footer.row_groups.get(0).columns.get(i).meta_data;
            column.setDictionary_page_offset(0).setData_page_offset(out.size());
            for (Page page : columns.get(i)) {
                Util.writePageHeader(page.header, out);
                out.write(page.content);
            }
            column.total_compressed_size = out.size() - column.data_page_offset;
        }
        lastChange.accept(footer);
        int start = out.size();
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(TAIL)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .put(MAGIC)
                .array());
        return out.toByteArray();
    }
}
