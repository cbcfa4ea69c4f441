package dev.avroflow.step.coding;

import dev.avroflow.avro.SingleObjectFormat;
import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.csv.CsvFormat;
import java.util.Locale;
import java.util.Optional;
import org.apache.avro.Schema;

/** How a value is held in a field. */
enum FieldFormat {
    AVRO,
    DATUM,
    SINGLE_OBJECT,
    AVRO_JSON,
    JSON,
    CSV;

    static FieldFormat of(Setting settings) {
        FieldFormat format = settings.require("format").choice(FieldFormat.class);
        format.refuseUnless(CSV, settings, "delimiter", "header");
        format.refuseUnless(AVRO, settings, "codec");
        return format;
    }

    /** The settings as the CSV format takes them. Unlike a file, a value has no header unless they say so. */
    static Options csvOptions(Setting settings) {
        Options options = Options.NONE.with(
                CsvFormat.NO_HEADER, !settings.find("header").map(Setting::flag).orElse(false));
        return settings.find("delimiter")
                .map(delimiter -> options.with(CsvFormat.DELIMITER, delimiter))
                .orElse(options);
    }

    boolean isText() {
        return this == AVRO_JSON || this == JSON || this == CSV;
    }

    /** What stands before a datum of the schema. */
    byte[] prefix(Schema topLevel) {
        return this == SINGLE_OBJECT ? new SingleObjectFormat().prefix(topLevel) : new byte[0];
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private void refuseUnless(FieldFormat owner, Setting settings, String... keys) {
        for (String key : keys) {
            Optional<Setting> given = settings.find(key);
            if (given.isPresent() && this != owner) {
                throw given.get().error("'" + key + "' is for the format " + owner + ", not " + this + ".");
            }
        }
    }
}
