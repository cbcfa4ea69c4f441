package dev.avroflow.cli.tools.records;

import dev.avroflow.avro.binary.DatumEncoders;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.RowEncoding;
import dev.avroflow.json.AvroJsonFormat;

/** {@code jsontofrag}. */
public final class JsonToFrag extends Tool {
    public JsonToFrag() {
        super(
                "jsontofrag (--schema-file FILE | SCHEMA) FILE|-",
                "Write bare binary datums from Avro's JSON encoding.",
                SchemaFlags.FILE);
    }

    // Unlike the format datum, this lets a value take no bytes: one message's encoding may well be empty.
    @Override
    protected int run(Call call) {
        SchemaFlags.fragments(call, new AvroJsonFormat())
                .to(Endpoint.STANDARD_STREAM, rows -> RowEncoding.of(DatumEncoders.of(rows)));
        return 0;
    }
}
