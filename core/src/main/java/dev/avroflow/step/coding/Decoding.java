package dev.avroflow.step.coding;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import dev.avroflow.config.Setting;
import dev.avroflow.convert.Mismatch;
import dev.avroflow.convert.Rules;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import dev.avroflow.json.read.JsonValues;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Projection;
import dev.avroflow.schema.SchemaMerge;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import dev.avroflow.step.StepContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** Works out what a field is decoded to, and how its values are read. */
final class Decoding {
    private final Setting settings;
    private final StepContext context;
    private final Schema.Field field;
    private final FieldFormat format;
    private final RowSchemas schemas;
    private final Optional<Schema> given;
    private final Shape.Goal goal;
    private final Supplier<ValueReader> readers;

    Decoding(Setting settings, Schema input, StepContext context) {
        this.settings = settings;
        this.context = context;
        Setting name = settings.require("field");
        field = InputFields.require(input, name.text(), name);
        format = FieldFormat.of(settings);
        ValueType type = ValueType.of(field.schema());
        if (type.kind() != Kind.BYTES
                && type.kind() != Kind.FIXED
                && !(format.isText() && type.kind() == Kind.STRING)) {
            throw name.error(field.name() + " is " + type + ", but " + format + " is held in "
                    + (format.isText() ? "text or bytes." : "bytes. Turn base64 or hex into bytes first, with 'set'."));
        }
        schemas = new RowSchemas(settings, input, context.run());
        if (format == FieldFormat.AVRO) {
            settings.find("schema_field").or(() -> settings.find("schemas")).ifPresent(needless -> {
                throw needless.error("an Avro file holds the schema that wrote it. Give only 'schema', or none.");
            });
        }
        given = settings.find("schema").map(context.run()::schema);
        goal = given.map(schema -> new Shape.Goal(Schemas.asRows(schema), Rules.READER_SCHEMA))
                .orElseGet(() -> new Shape.Goal(
                        merged(schemas.listed().isEmpty() ? sampled() : schemas.listed()), Rules.KEEP_FIELDS));
        try {
            schemas.listed().forEach(goal::from);
        } catch (Mismatch e) {
            throw settings.require("schemas").error("one of these does not fit 'schema': " + e.getMessage());
        }
        readers = planReaders();
    }

    Schema.Field field() {
        return field;
    }

    /** The record that values become. */
    Schema rows() {
        return goal.rows();
    }

    Projection needs() {
        return Stream.concat(Stream.of(field), schemas.field().stream())
                .map(used -> Projection.of(used.name(), Projection.ALL))
                .reduce(Projection.NONE, Projection::plus);
    }

    /** A reader for one worker. */
    ValueReader reader() {
        return readers.get();
    }

    private Supplier<ValueReader> planReaders() {
        if (format == FieldFormat.AVRO) {
            return () -> new ContainerReader(goal);
        }
        if (schemas.field().isPresent()) {
            return () -> {
                RowSchemas.Chooser<ValueReader> chooser = schemas.byField(this::readerOf);
                return (batch, row, values, into) -> chooser.planFor(batch, row).read(batch, row, values, into);
            };
        }
        List<Schema> written = schemas.listed().isEmpty() ? List.of(Schemas.asTopLevel(goal.rows())) : schemas.listed();
        if (format == FieldFormat.SINGLE_OBJECT) {
            ValueReader reader = DatumReader.byFingerprint(Stream.concat(written.stream(), given.stream())
                    .distinct()
                    .map(schema -> DatumReader.of(schema, format, goal))
                    .toList());
            return () -> reader;
        }
        if (written.size() > 1) {
            throw settings.require("schemas")
                    .error("a " + format
                            + " value does not say which of these it has. Give them by key, and add 'schema_field'.");
        }
        ValueReader reader = readerOf(written.get(0));
        return () -> reader;
    }

    private ValueReader readerOf(Schema written) {
        return switch (format) {
            case AVRO, DATUM, SINGLE_OBJECT -> DatumReader.of(written, format, goal);
            case AVRO_JSON -> new JsonReader(goal.from(written), JsonValues.tagged(written));
            case JSON, CSV -> new JsonReader(goal.from(written), JsonValues.plain(written));
        };
    }

    /** The schemas of the first values. A later value that they cannot hold is refused. */
    private List<Schema> sampled() {
        boolean named = format == FieldFormat.AVRO || schemas.field().isPresent();
        if (!named) {
            throw settings.error("'schema' is missing, and " + format + " does not hold its own.");
        }
        List<Batch> sample = context.sample()
                .orElseThrow(() -> settings.error(
                        "'schema' is missing, and it cannot be learned from a source that is read only once."));
        RowSchemas.Chooser<Schema> chooser =
                format == FieldFormat.AVRO ? ContainerReader.schemas(field.pos()) : schemas.byField(schema -> schema);
        Set<Schema> found = new LinkedHashSet<>();
        String fault = "";
        for (Batch batch : sample) {
            for (int row = 0; row < batch.size(); row++) {
                try {
                    if (!batch.column(field.pos()).isNull(row)) {
                        found.add(chooser.planFor(batch, row));
                    }
                } catch (ValueException refusal) {
                    fault = fault.isEmpty()
                            ? " " + Refusals.failure(batch, row, refusal).getMessage()
                            : fault;
                }
            }
        }
        if (found.isEmpty()) {
            throw new DataException(settings.place() + ": none of the first rows has a schema for " + field.name()
                    + ". Give 'schema'." + fault);
        }
        return List.copyOf(found);
    }

    private Schema merged(List<Schema> all) {
        try {
            return all.stream().map(Schemas::asRows).reduce(SchemaMerge::of).orElseThrow();
        } catch (SchemaMerge.Conflict conflict) {
            throw settings.error(
                    "field " + conflict.path() + " is " + conflict.first() + " in one of the values' schemas but "
                            + conflict.second() + " in another. Give a 'schema' that holds both, such as a union.");
        }
    }
}
