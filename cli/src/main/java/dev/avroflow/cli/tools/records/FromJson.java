package dev.avroflow.cli.tools.records;

import dev.avroflow.avro.ContainerEncoding;
import dev.avroflow.avro.container.Codec;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Containers;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Setting;
import dev.avroflow.json.AvroJsonFormat;
import dev.avroflow.schema.Schemas;
import java.util.Map;
import java.util.Optional;

/** {@code fromjson}. */
public final class FromJson extends Tool {
    public FromJson() {
        super(
                "fromjson --schema-file FILE [OPTIONS] FILE|-",
                "Write an Avro file to standard output from Avro's JSON encoding.",
                SchemaFlags.FILE,
                SchemaFlags.INLINE,
                Containers.CODEC,
                Containers.LEVEL);
    }

    @Override
    protected int run(Call call) {
        String input = call.arguments().expect(1, 1).get(0);
        Setting schema = SchemaFlags.required(call);
        ContainerEncoding.Compression compression = Containers.compression(call.options(), Codec.NULL);
        new Conversion(call, new AvroJsonFormat(), call.file(input), Optional.of(schema))
                .to(
                        Endpoint.STANDARD_STREAM,
                        rows -> Containers.encoding(Schemas.asTopLevel(rows), Map.of(), compression));
        return 0;
    }
}
