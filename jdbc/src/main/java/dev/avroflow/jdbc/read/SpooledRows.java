package dev.avroflow.jdbc.read;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import dev.avroflow.error.Failures;
import dev.avroflow.jdbc.dialect.RowStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** The rest of a row stream, moved to a scratch file to free its connection. */
final class SpooledRows implements RowStream {
    private static final int BUFFER = 1 << 16;
    private static final int END = -1;

    private final Path file;
    private final DataInputStream in;

    /** Reads the rows to their end and closes them. */
    SpooledRows(RowStream rows, Path folder) throws SQLException, IOException {
        file = Files.createTempFile(folder, "rows", null);
        try (rows;
                DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile()), BUFFER))) {
            Bytes block = new Bytes(2 * BUFFER);
            int start = 0;
            while (rows.next(RowStream.begin(block, 0))) {
                Words.putIntBigEndian(block.array(), start, block.length() - start - 4);
                if (block.length() >= BUFFER) {
                    block.writeTo(out);
                    block.setLength(0);
                    if (Thread.currentThread().isInterrupted()) {
                        throw Failures.cancelled();
                    }
                }
                start = block.length();
            }
            Words.putIntBigEndian(block.array(), start, END);
            block.writeTo(out);
        }
        in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile()), BUFFER));
    }

    @Override
    public boolean next(Bytes out) throws IOException {
        int start = out.length();
        in.readFully(out.reserve(4), start, 4);
        int length = Words.getIntBigEndian(out.array(), start);
        if (length == END) {
            return false;
        }
        in.readFully(out.reserve(length), start, length);
        out.setLength(start + length);
        return true;
    }

    @Override
    public void close() throws IOException {
        in.close();
        Files.deleteIfExists(file);
    }
}
