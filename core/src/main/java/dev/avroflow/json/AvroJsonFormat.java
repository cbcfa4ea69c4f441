package dev.avroflow.json;

import dev.avroflow.batch.FieldActions;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.json.read.JsonSources;
import dev.avroflow.json.write.JsonWriters;
import dev.avroflow.schema.Schemas;
import java.util.List;
import org.apache.avro.Schema;

/** The JSON encoding of Avro's specification, one value on each line. It alone keeps every union's branch. */
public final class AvroJsonFormat extends JsonLinesFormat {
    @Override
    public String name() {
        return "avro-json";
    }

    @Override
    public List<String> extensions() {
        return List.of("avro-json");
    }

    @Override
    ValueAction<Bytes> compact(Schema schema) {
        return writer(schema);
    }

    /** Writes one row as compact JSON. */
    public static ValueAction<Bytes> writer(Schema schema) {
        ValueAction<Bytes> value = JsonWriters.tagged(Schemas.asTopLevel(schema));
        return Schemas.isWrapper(schema)
                ? new FieldActions<Bytes>().add(0, Schemas.VALUE, value).build()
                : value;
    }

    @Override
    JsonSources.Flavour flavour() {
        return JsonSources.Flavour.TAGGED;
    }
}
