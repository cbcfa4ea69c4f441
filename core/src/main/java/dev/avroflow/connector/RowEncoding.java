package dev.avroflow.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.batch.Literal;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.storage.InputFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A file of rows that are each encoded alone, between a head and a tail.
 *
 * @param separator stands between rows, and not after the last
 */
public record RowEncoding(String head, ValueAction<Bytes> row, String separator, String tail)
        implements FileEncoding<Bytes> {
    /** Rows and nothing else. */
    public static RowEncoding of(ValueAction<Bytes> row) {
        return new RowEncoding("", row, "", "");
    }

    /** What must come before lines that are appended to a file: a line end, if its last line lacks one. */
    public static String missingLineEnd(InputFile file) throws IOException {
        try (InputStream in = new BufferedInputStream(file.open(Math.max(0, file.length() - 1)))) {
            int last = '\n';
            for (byte[] some = in.readNBytes(1 << 16); some.length > 0; some = in.readNBytes(1 << 16)) {
                last = some[some.length - 1];
            }
            return last == '\n' ? "" : "\n";
        }
    }

    @Override
    public Encoder<Bytes> encoder() {
        return new RowEncoder(separator.isEmpty() ? row : Literal.of(separator).before(row));
    }

    @Override
    public FileWriter<Bytes> open(OutputStream out) throws IOException {
        out.write(head.getBytes(UTF_8));
        return new FileWriter<>() {
            // Every row was given a separator, which the first must lose.
            private int skipped = separator.getBytes(UTF_8).length;

            @Override
            public void write(Bytes rows) throws IOException {
                if (rows.length() > 0) {
                    out.write(rows.array(), skipped, rows.length() - skipped);
                    skipped = 0;
                }
            }

            @Override
            public void finish() throws IOException {
                out.write(tail.getBytes(UTF_8));
            }
        };
    }
}
