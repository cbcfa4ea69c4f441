package dev.avroflow.storage;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** A file held in an array, such as a value of a bytes column. */
public final class MemoryFile implements InputFile {
    private final String name;
    private final byte[] content;

    public MemoryFile(String name, byte[] content) {
        this.name = name;
        this.content = content;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long length() {
        return content.length;
    }

    @Override
    public InputStream open(long offset) {
        return new ByteArrayInputStream(content, (int) offset, content.length - (int) offset);
    }
}
