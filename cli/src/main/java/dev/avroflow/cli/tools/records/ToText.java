package dev.avroflow.cli.tools.records;

import dev.avroflow.avro.ContainerFormat;
import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.RecordVector;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.connector.RowEncoding;
import dev.avroflow.error.DataException;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import dev.avroflow.storage.InputFile;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;

/** {@code totext}. */
public final class ToText extends Tool {
    public ToText() {
        super("totext FILE|- OUTPUT|-", "Write each value of an Avro file of bytes as a line.");
    }

    @Override
    protected int run(Call call) {
        List<String> operands = call.arguments().expect(2, 2);
        InputFile file = call.file(operands.get(0));
        new Conversion(call, new ContainerFormat(), file, Optional.empty()).to(operands.get(1), rows -> {
            Schema schema = Schemas.asTopLevel(rows);
            if (!schema.equals(Schema.create(Schema.Type.BYTES))) {
                throw new DataException(file.name() + " holds " + ValueType.of(schema)
                        + ", but totext takes only the schema \"bytes\". Use tojson or copy.");
            }
            return RowEncoding.of((out, columns, row) -> {
                BytesVector lines = (BytesVector) ((RecordVector) columns).field(0);
                out.put(lines.array(), lines.start(row), lines.length(row)).put('\n');
            });
        });
        return 0;
    }
}
