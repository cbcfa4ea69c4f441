package dev.avroflow.jdbc.sqlite;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Appends pages to a database that SQLite has no transaction in. Closing it makes SQLite see them. */
final class PageFile implements Closeable {
    static final int PAGE_SIZE = 4096;

    /** The page that starts at 1 GiB is for locks, and holds nothing. */
    private static final int LOCK_PAGE = (1 << 30) / PAGE_SIZE + 1;

    private static final int CHANGE_COUNTER = 24;
    private static final int COUNTER_OF_PAGE_COUNT = 92;

    private final RandomAccessFile file;
    private final Bytes pending;
    private int pages;

    /** The buffer is empty, and is left so. */
    PageFile(Path path, Bytes buffer) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        pages = Math.toIntExact(file.length() / PAGE_SIZE);
        pending = buffer;
    }

    /** The number that the page which is appended after the given one gets. */
    static int after(int page) {
        return page + (page + 1 == LOCK_PAGE ? 2 : 1);
    }

    /** The number of the last page. */
    int last() {
        return pages;
    }

    /** Appends a page and returns its number. */
    int append(byte[] page) {
        if (pages + 1 == LOCK_PAGE) {
            pending.put(new byte[PAGE_SIZE]);
        }
        pending.put(page);
        pages = after(pages);
        return pages;
    }

    void overwrite(int number, byte[] page) throws IOException {
        file.seek((number - 1L) * PAGE_SIZE);
        file.write(page);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            file.seek(file.length());
            file.write(pending.array(), 0, pending.length());
            pending.setLength(0);
            // The count of pages follows the change counter, and is trusted if a second copy of the counter agrees.
            file.seek(CHANGE_COUNTER);
            byte[] fields = new byte[8];
            file.readFully(fields);
            ByteBuffer.wrap(fields).putInt(Words.getIntBigEndian(fields, 0) + 1).putInt(pages);
            file.seek(CHANGE_COUNTER);
            file.write(fields);
            file.seek(COUNTER_OF_PAGE_COUNT);
            file.write(fields, 0, 4);
        }
    }
}
