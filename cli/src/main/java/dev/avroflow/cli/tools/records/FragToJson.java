package dev.avroflow.cli.tools.records;

import dev.avroflow.avro.DatumFormat;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Option;

/** {@code fragtojson}. */
public final class FragToJson extends Tool {
    private static final Option COMPACT = Option.flag("no-pretty", "Keep each value on one line.");

    public FragToJson() {
        super(
                "fragtojson [--no-pretty] (--schema-file FILE | SCHEMA) FILE|-",
                "Print bare binary datums in Avro's JSON encoding.",
                COMPACT,
                SchemaFlags.FILE);
    }

    @Override
    protected int run(Call call) {
        SchemaFlags.fragments(call, new DatumFormat())
                .to(
                        Endpoint.STANDARD_STREAM,
                        rows -> new ApacheJson(rows, !call.options().flag(COMPACT)));
        return 0;
    }
}
