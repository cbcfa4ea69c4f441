package dev.avroflow.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Format;
import dev.avroflow.connector.Source;
import dev.avroflow.files.Formats;
import dev.avroflow.schema.SchemaText;
import dev.avroflow.schema.Schemas;
import dev.avroflow.storage.FileNames;
import dev.avroflow.storage.InputFile;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;

/** Loads the schema that a setting gives: JSON in place, a schema file, or the schema of a data file. */
public final class SchemaLoader {
    private static final int LARGEST_FILE = 64 << 20;

    private SchemaLoader() {}

    /** Whether the location names a file that holds a schema and no data. */
    public static boolean isSchemaFile(String location) {
        return FileNames.extension(location).equals("avsc");
    }

    static Schema load(Setting reference, Context context) {

        String text = reference.text().strip();
        if (text.startsWith("{") || text.startsWith("[") || text.startsWith("\"")) {
            return parse(text, "the schema", reference);
        }
        InputFile file = context.files(text).get(0);
        return Io.call("read " + file.name(), () -> {
            Optional<Format> format =
                    Formats.detect(file).filter(found -> !found.name().equals("json"));
            if (format.isPresent()) {
                try (Source data = format.get().read(List.of(file), Options.NONE, context)) {
                    return Schemas.asTopLevel(data.settled().schema());
                }
            }
            try (InputStream in = file.open(0)) {
                return parse(
                        UTF_8.newDecoder()
                                .decode(ByteBuffer.wrap(in.readNBytes(LARGEST_FILE)))
                                .toString(),
                        file.name(),
                        reference);
            } catch (java.nio.charset.CharacterCodingException e) {
                throw reference.error(file.name() + " is not UTF-8 text. Save it as UTF-8.");
            }
        });
    }

    private static Schema parse(String text, String name, Setting reference) {
        try {
            return SchemaText.parseSupplied(text);
        } catch (IllegalArgumentException e) {
            throw reference.error(name + " is not a valid Avro schema: " + e.getMessage());
        }
    }
}
