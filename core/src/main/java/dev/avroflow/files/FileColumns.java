package dev.avroflow.files;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.connector.DerivedSource;
import dev.avroflow.connector.Source;
import dev.avroflow.connector.Splits;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Projection;
import dev.avroflow.schema.Schemas;
import dev.avroflow.storage.FileNames;
import dev.avroflow.storage.Glob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The columns that come from a file's location: its name if asked for, and {@code key=value} folders that it lacks. */
final class FileColumns {
    static final Option FILE_COLUMN = Option.value("file-column", "NAME", "Add a column with each record's file name.");

    private static final Schema TEXT = Schema.create(Schema.Type.STRING);

    private final Options options;
    private final Set<String> keys = new LinkedHashSet<>();
    private final Map<String, Map<String, String>> foldersOfFile = new HashMap<>();

    /** With the keys of folders that are known already. */
    FileColumns(Options options, List<String> knownKeys) {
        this.options = options;
        keys.addAll(knownKeys);
    }

    List<String> keys() {
        return List.copyOf(keys);
    }

    /** Notes the {@code key=value} folders between a location and one of its files. */
    void add(String location, String file) {
        if (file.equals(location) || file.indexOf('=') < 0) {
            return;
        }
        String root = file.startsWith(FileNames.within(location, ""))
                ? location
                : Glob.of(location).map(Glob::folder).orElse(file);
        String[] parts = file.substring(Math.min(root.length(), file.length())).split("/", -1);
        Map<String, String> folders = new LinkedHashMap<>();
        for (int i = 0; i < parts.length - 1; i++) {
            int equals = parts[i].indexOf('=');
            if (equals > 0) {
                folders.put(
                        String.valueOf(Partitions.unescape(parts[i].substring(0, equals))),
                        parts[i].substring(equals + 1));
            }
        }
        keys.addAll(folders.keySet());
        foldersOfFile.put(file, folders);
    }

    /** The source with these columns after its own, under a name. */
    Source addTo(Source source, String name) {
        Schema own = source.schema();
        List<Schema.Field> fields =
                own.getFields().stream().map(Schemas::copyField).collect(Collectors.toCollection(ArrayList::new));
        Set<String> present = own.getFields().stream()
                .flatMap(field -> Stream.of(field.name(), Names.external(field)))
                .collect(Collectors.toSet());
        // A schema that the user gives is the whole of what they want.
        List<String> added = options.find(Option.SCHEMA).isPresent()
                ? List.of()
                : keys.stream()
                        .filter(key -> !present.contains(key) && !present.contains(Names.legal(key)))
                        .toList();
        fields.addAll(Names.fields(added, Collections.nCopies(added.size(), Schemas.nullable(TEXT))));
        options.find(FILE_COLUMN).ifPresent(column -> {
            Schema.Field field =
                    Names.fields(List.of(column.text()), List.of(TEXT)).get(0);
            if (fields.stream().anyMatch(other -> other.name().equals(field.name()))) {
                throw column.error("the records have a field '" + field.name() + "' already. Choose another name.");
            }
            fields.add(field);
        });
        Schema schema = fields.size() == own.getFields().size() ? own : Schemas.withFields(own, fields);
        return new Extended(source, name, schema, added);
    }

    private final class Extended extends DerivedSource {
        private final List<String> added;

        Extended(Source source, String name, Schema schema, List<String> added) {
            super(source, name, schema);
            this.added = added;
        }

        @Override
        public Splits read(Projection needed) throws IOException {
            Splits splits = source.read(needed);
            boolean extended =
                    schema().getFields().size() > source.schema().getFields().size();
            return extended ? splits.map((batch, refusals) -> extend(batch)) : splits;
        }

        @Override
        protected Source from(Source settled) {
            return addTo(settled, name());
        }

        private Batch extend(Batch batch) {
            String file = batch.origin().source();
            Map<String, String> folders = foldersOfFile.getOrDefault(file, Map.of());
            Vector[] columns = new Vector[schema().getFields().size()];
            int own = batch.columns().fieldCount();
            for (int i = 0; i < columns.length; i++) {
                if (i < own) {
                    columns[i] = batch.column(i);
                } else if (i - own < added.size()) {
                    columns[i] = repeated(
                            Partitions.unescape(folders.getOrDefault(added.get(i - own), Partitions.NULL)),
                            batch.size());
                } else {
                    columns[i] = repeated(file, batch.size());
                }
            }
            return batch.with(schema(), new RecordVector(batch.size(), columns));
        }

        private static Vector repeated(@Nullable String text, int count) {
            BytesVector one = new BytesVector(1, new Bytes());
            if (text == null) {
                one.setNull(0);
            } else {
                one.setString(0, text);
            }
            return one.gather(new int[count], count);
        }
    }
}
