package dev.avroflow.connector;

import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.convert.BatchConversion;
import dev.avroflow.convert.Rules;
import dev.avroflow.error.DataException;
import dev.avroflow.schema.Projection;
import dev.avroflow.schema.SchemaMerge;
import dev.avroflow.schema.Schemas;
import dev.avroflow.storage.FileNames;
import dev.avroflow.storage.InputFile;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;

/** Files that each have a schema of their own, read as one source: through the user's schema, or merged by name. */
public final class MergedFiles implements Source {
    /**
     * One file.
     *
     * @param schema of its rows; files with the same schema should share the instance, so that it is planned once
     * @param reader opens it; files with the same schema get the same instance of the projection
     */
    public record Part(InputFile file, Schema schema, Splits.Opener<Projection> reader) {}

    private final List<Part> parts;
    private final Schema schema;
    private final Rules rules;

    /** The files in the schema that the option gives, under the rules, or else in the merger of theirs. */
    public MergedFiles(List<Part> parts, Options options, Rules rules, Context context) {
        Optional<Schema> given =
                options.find(Option.SCHEMA).map(context::schema).map(Schemas::asRows);
        this.parts = parts;
        this.schema = given.orElseGet(() -> merge(distinct(parts)));
        this.rules = given.isPresent() ? rules : Rules.KEEP_FIELDS;
        distinct(parts).forEach(part -> plan(part, Projection.ALL));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public String name() {
        return FileNames.stem(parts.get(0).file().name());
    }

    @Override
    public long size() {
        return InputFile.totalLength(parts.stream().map(Part::file).toList());
    }

    @Override
    public Splits read(Projection needed) {
        IdentityHashMap<Schema, Optional<BatchConversion>> plans = new IdentityHashMap<>();
        return Splits.concat(parts, part -> {
            Optional<BatchConversion> plan = plans.computeIfAbsent(part.schema(), key -> plan(part, needed));
            return plan.isEmpty()
                    ? part.reader().open(needed)
                    : part.reader().open(plan.get().needs()).map(plan.get()::apply);
        });
    }

    @SuppressWarnings("ReferenceEquality") // An equal schema may differ in docs and aliases, which batches must carry.
    private Optional<BatchConversion> plan(Part part, Projection needed) {
        return part.schema() == schema
                ? Optional.empty()
                : Optional.of(Conformed.plan(part.file().name(), part.schema(), schema, rules, needed));
    }

    private static List<Part> distinct(List<Part> parts) {
        Set<Schema> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return parts.stream().filter(part -> seen.add(part.schema())).toList();
    }

    private static Schema merge(List<Part> parts) {
        Schema merged = parts.get(0).schema();
        for (int i = 1; i < parts.size(); i++) {
            Part part = parts.get(i);
            try {
                merged = SchemaMerge.of(merged, part.schema());
            } catch (SchemaMerge.Conflict conflict) {
                // Names the earlier file that conflicts by itself, since the merger so far is no file's schema.
                parts.subList(0, i).forEach(earlier -> requireMergeable(earlier, part));
                throw conflict(conflict, parts.get(i - 1), part);
            }
        }
        return merged;
    }

    private static void requireMergeable(Part first, Part second) {
        try {
            SchemaMerge.of(first.schema(), second.schema());
        } catch (SchemaMerge.Conflict conflict) {
            throw conflict(conflict, first, second);
        }
    }

    private static DataException conflict(SchemaMerge.Conflict conflict, Part first, Part second) {
        return new DataException(
                "Cannot read these files together: field " + conflict.path() + " is " + conflict.first() + " in "
                        + first.file().name() + " but " + conflict.second() + " in "
                        + second.file().name()
                        + ". Give a --schema that holds both, such as a union, or copy them separately.",
                conflict);
    }
}
