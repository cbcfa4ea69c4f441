package dev.avroflow.cli.tools.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.config.Setting;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** {@code canonical}. */
public final class Canonical extends Tool {
    public Canonical() {
        super("canonical SCHEMA|- OUTPUT|-", "Write a schema in Parsing Canonical Form.");
    }

    @Override
    protected int run(Call call) {
        List<String> operands = call.arguments().expect(2, 2);
        Schema schema = call.context().schema(Setting.of(operands.get(0), "canonical"));
        call.write(operands.get(1), SchemaNormalization.toParsingForm(schema).getBytes(UTF_8));
        return 0;
    }
}
