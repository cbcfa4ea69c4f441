package dev.avroflow.files;

import dev.avroflow.config.Options;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Format;
import dev.avroflow.connector.Source;
import dev.avroflow.error.DataException;
import dev.avroflow.error.Secrets;
import dev.avroflow.schema.SchemaMerge;
import dev.avroflow.storage.FileNames;
import dev.avroflow.storage.InputFile;
import dev.avroflow.storage.PartNames;
import dev.avroflow.storage.Storage;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

/** The files of a folder that is appended to. With the new ones they must still be readable as one source. */
record EarlierParts(String location, Map<String, InputFile> files) {
    static EarlierParts in(String location, Storage storage) throws IOException {
        return new EarlierParts(
                location, storage.list(location, Integer.MAX_VALUE).orElse(Map.of()));
    }

    long nextNumber() {
        return PartNames.nextNumber(files.keySet());
    }

    void requireFit(Format format, Schema schema, Context context) throws IOException {
        List<String> data = files.keySet().stream()
                .filter(path ->
                        !FileNames.isHidden(path) && Formats.byExtension(path).isPresent())
                .sorted(Comparator.reverseOrder())
                .toList();
        Optional<String> alike = data.stream()
                .filter(path -> Formats.byExtension(path).equals(Optional.of(format)))
                .findFirst();
        if (alike.isEmpty() && !data.isEmpty()) {
            String found = Formats.byExtension(data.get(0)).orElseThrow().name();
            throw new DataException("Cannot append " + format.name() + " to " + Secrets.mask(location)
                    + ": its files are " + found + ". Give --to-format " + found + ", or write to another folder.");
        }
        // One file stands for all, so that an append does not slow down as the folder grows.
        Optional<InputFile> last = alike.map(files::get).filter(file -> file.length() > 0);
        if (format.storesSchema() && last.isPresent()) {
            try (Source old = format.read(List.of(Formats.gunzipped(last.get())), Options.NONE, context)) {
                SchemaMerge.of(old.schema(), schema);
            } catch (SchemaMerge.Conflict conflict) {
                throw new DataException(
                        "Cannot append to " + Secrets.mask(location) + ": field " + conflict.path() + " is "
                                + conflict.first() + " in " + alike.get() + " but " + conflict.second()
                                + " in these rows. Cast or rename it, or write to another folder.",
                        conflict);
            }
        }
    }
}
