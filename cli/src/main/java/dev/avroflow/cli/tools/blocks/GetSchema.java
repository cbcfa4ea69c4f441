package dev.avroflow.cli.tools.blocks;

import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.avro.container.Header;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.schema.SchemaText;
import dev.avroflow.storage.InputFile;
import java.io.IOException;

/** {@code getschema}. */
public final class GetSchema extends Tool {
    public GetSchema() {
        super("getschema FILE|-", "Print the schema of an Avro file.");
    }

    @Override
    protected int run(Call call) throws IOException {
        InputFile file = call.file(call.arguments().expect(1, 1).get(0));
        call.console()
                .print(SchemaText.pretty(Header.read(file, ReadLimits.DEFAULT).schema(file)) + "\n");
        return 0;
    }
}
