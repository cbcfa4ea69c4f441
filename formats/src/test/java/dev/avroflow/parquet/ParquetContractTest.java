package dev.avroflow.parquet;

import dev.avroflow.testing.FormatContract;

class ParquetContractTest extends FormatContract {
    @Override
    protected String format() {
        return "parquet";
    }

    @Override
    protected boolean appends() {
        return false;
    }

    @Override
    protected int randomSchemas() {
        return 10;
    }
}
