package dev.avroflow.cli.tools.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.cli.tools.Call;
import dev.avroflow.schema.SchemaText;
import dev.avroflow.storage.FileNames;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** {@code idl2schemata}. */
public final class IdlToSchemata extends IdlTool {
    public IdlToSchemata() {
        super("idl2schemata FILE|- [FOLDER]", "Write a schema file for each named type of an IDL file.");
    }

    @Override
    protected int run(Call call) {
        List<String> operands = call.arguments().expect(1, 2);
        String folder = operands.size() == 2 ? operands.get(1) : "";
        Collection<Schema> types = parse(call).getNamedSchemas().values();
        Map<String, Long> uses = types.stream().collect(Collectors.groupingBy(Schema::getName, Collectors.counting()));
        for (Schema type : types) {
            // Types of one simple name would overwrite each other.
            String name = uses.getOrDefault(type.getName(), 1L) > 1 ? type.getFullName() : type.getName();
            call.write(FileNames.within(folder, name + ".avsc"), (SchemaText.pretty(type) + "\n").getBytes(UTF_8));
        }
        return 0;
    }
}
