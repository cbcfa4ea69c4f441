package dev.avroflow.step.coding;

import dev.avroflow.config.Setting;
import dev.avroflow.error.Suggestions;
import dev.avroflow.schema.Names;
import java.util.Optional;
import org.apache.avro.Schema;

/** Finds the fields that a step's settings name. */
final class InputFields {
    private InputFields() {}

    /** The field with the name, which may be an alias or the column's name outside Avro. */
    static Optional<Schema.Field> find(Schema record, String name) {
        return Optional.ofNullable(record.getField(name))
                .or(() -> record.getFields().stream()
                        .filter(field -> field.aliases().contains(name)
                                || Names.external(field).equals(name))
                        .findFirst());
    }

    static Schema.Field require(Schema record, String name, Setting setting) {
        return find(record, name)
                .orElseThrow(() -> setting.error("there is no field '" + name + "'. "
                        + (name.contains(".") || name.contains("[")
                                ? "Bring a nested value to the top first, with 'set' or 'select'."
                                : Suggestions.didYouMean(
                                        name,
                                        record.getFields().stream()
                                                .map(Schema.Field::name)
                                                .toList()))));
    }
}
