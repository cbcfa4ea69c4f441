package dev.avroflow.step.coding;

import dev.avroflow.config.Setting;
import dev.avroflow.step.Operator;
import dev.avroflow.step.Step;
import dev.avroflow.step.StepContext;
import org.apache.avro.Schema;

/** {@code decode: {field, format, schema}} parses a field, and puts the fields that it holds in its place. */
public final class DecodeStep implements Step {
    @Override
    public String name() {
        return "decode";
    }

    @Override
    public Operator plan(Setting settings, Schema input, StepContext context) {
        settings.allowOnly(
                "field", "format", "schema", "schemas", "schema_field", "into", "keep_empty", "delimiter", "header");
        return new Decode(settings, input, new Decoding(settings, input, context));
    }
}
