package dev.avroflow.cli.tools;

import dev.avroflow.error.UsageException;

/** A command of avro-tools that has no counterpart here. */
public final class Unsupported extends Tool {
    private final String name;

    public Unsupported(String name) {
        super(name, "Not supported.");
        this.name = name;
    }

    @Override
    protected int run(Call call) {
        throw new UsageException(
                name
                        + " is not supported. Trevni files and tethered MapReduce jobs need Apache's avro-tools; for a columnar file, copy to Parquet.");
    }
}
