package dev.avroflow.xlsx;

import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.FormatContract;
import org.apache.avro.Schema;

class XlsxContractTest extends FormatContract {
    @Override
    protected String format() {
        return "xlsx";
    }

    @Override
    protected boolean appends() {
        return false;
    }

    @Override
    protected boolean keepsSchema() {
        return false;
    }

    @Override
    protected boolean keepsBranches() {
        return false;
    }

    @Override
    protected int randomSchemas() {
        return 80;
    }

    // A typed cell does not say which branch of a union it came from, and its look changes with the branch.
    @Override
    protected boolean holds(Schema schema) {
        return Schemas.namedTypes(schema).values().stream()
                .filter(type -> type.getType() == Schema.Type.RECORD)
                .flatMap(record -> record.getFields().stream())
                .allMatch(field -> Schemas.branches(field.schema()).size() < 2);
    }
}
