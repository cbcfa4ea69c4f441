package dev.avroflow.cli.tools.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.cli.tools.Call;
import dev.avroflow.error.DataException;
import dev.avroflow.schema.SchemaText;
import org.apache.avro.idl.IdlFile;

/** {@code idl}. */
public final class Idl extends IdlTool {
    public Idl() {
        super("idl [FILE|- [OUTPUT|-]]", "Convert an IDL file to the JSON of its schema or protocol.");
    }

    @Override
    protected int run(Call call) {
        call.arguments().expect(0, 2);
        IdlFile idl = parse(call);
        if (idl.getMainSchema() == null && idl.getProtocol() == null) {
            throw new DataException(
                    "the IDL declares neither a protocol nor a main schema. Add 'schema NAME;', or use idl2schemata.");
        }
        String json =
                idl.getMainSchema() == null ? idl.getProtocol().toString(true) : SchemaText.pretty(idl.getMainSchema());
        call.write(call.arguments().operandOrStream(1), json.getBytes(UTF_8));
        return 0;
    }
}
