package dev.avroflow.step.row;

import dev.avroflow.config.Setting;
import dev.avroflow.expression.Expressions;
import dev.avroflow.step.Operator;
import dev.avroflow.step.Step;
import dev.avroflow.step.StepContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;

/** {@code where} keeps the rows for which a condition, or each of a list, is true. */
public final class WhereStep implements Step {
    @Override
    public String name() {
        return "where";
    }

    @Override
    public Operator plan(Setting settings, Schema input, StepContext context) {
        List<Filter.Check> checks = new ArrayList<>();
        for (Setting condition : settings.items()) {
            checks.add(new Filter.Check(Expressions.condition(condition, input, context.run()), null));
        }
        return new Filter(input, checks, settings);
    }
}
