package dev.avroflow.csv;

import java.util.List;

/** As CSV, with tabs between the fields. */
public final class TsvFormat extends CsvFormat {
    @Override
    public String name() {
        return "tsv";
    }

    @Override
    public List<String> extensions() {
        return List.of("tsv", "tab");
    }

    @Override
    char defaultDelimiter() {
        return '\t';
    }
}
