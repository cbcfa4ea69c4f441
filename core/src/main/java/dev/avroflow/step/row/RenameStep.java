package dev.avroflow.step.row;

import dev.avroflow.config.Setting;
import dev.avroflow.expression.Edit;
import dev.avroflow.expression.Mapping;
import dev.avroflow.step.Operator;
import dev.avroflow.step.Step;
import dev.avroflow.step.StepContext;
import java.util.List;
import org.apache.avro.Schema;

/** {@code rename} gives fields new names, at any depth: {@code old: new}. */
public final class RenameStep implements Step {
    @Override
    public String name() {
        return "rename";
    }

    @Override
    public Operator plan(Setting settings, Schema input, StepContext context) {
        List<Edit> edits = MappingOperator.byPath(settings, (target, name) -> new Edit.Rename(target, name.text()));
        return new MappingOperator(Mapping.edit(edits, input, context.run(), false));
    }
}
