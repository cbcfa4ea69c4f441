package dev.avroflow.expression;

import dev.avroflow.config.Setting;
import dev.avroflow.connector.Context;
import dev.avroflow.convert.Mismatch;
import dev.avroflow.error.Suggestions;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.operator.Casts;
import dev.avroflow.expression.operator.Operators;
import dev.avroflow.expression.syntax.Place;
import dev.avroflow.expression.syntax.Syntax;
import dev.avroflow.expression.term.Constant;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Mistake;
import dev.avroflow.expression.type.TypeNames;
import dev.avroflow.expression.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Turns syntax into typed terms. */
final class Binder {
    private final Context context;
    private final Paths paths;

    /** A binder that adds each {@code [*]} to the chain, or refuses it if there is none. */
    Binder(Schema input, Context context, @Nullable Chain chain) {
        this.context = context;
        this.paths = new Paths(this, input, chain);
    }

    /** Plans something, and gives its mistakes a place. */
    static Term at(Place place, Supplier<Term> planner) {
        try {
            return planner.get();
        } catch (Mistake | Mismatch | ValueException e) {
            throw place.error(String.valueOf(e.getMessage()));
        }
    }

    Term bind(Syntax syntax) {
        return at(syntax.place(), () -> plan(syntax));
    }

    private Term plan(Syntax syntax) {
        if (syntax instanceof Syntax.Constant constant) {
            return switch (constant.form()) {
                case NULL -> Constant.NULL;
                case BOOLEAN -> Constant.of(Types.BOOLEAN, constant.text().equals("true"));
                case NUMBER -> Constant.number(constant.text());
                case STRING -> Constant.untyped(constant.text());
            };
        } else if (syntax instanceof Syntax.Parameter parameter) {
            return parameter(parameter.name());
        } else if (syntax instanceof Syntax.Operation operation) {
            return Operators.plan(operation.sign(), bindAll(operation.operands()));
        } else if (syntax instanceof Syntax.Cast cast) {
            return Casts.explicit(bind(cast.operand()), TypeNames.resolve(cast.type(), cast.sizes()), cast.lenient());
        } else if (syntax instanceof Syntax.Call call) {
            throw new Mistake("there is no function '" + call.name() + "'.");
        } else if (syntax instanceof Syntax.Star) {
            throw new Mistake("* stands for all fields only as an entry of a select.");
        }
        return paths.follow(syntax).term();
    }

    private List<Term> bindAll(List<Syntax> all) {
        List<Term> terms = new ArrayList<>();
        for (Syntax syntax : all) {
            terms.add(bind(syntax));
        }
        return terms;
    }

    private Term parameter(String name) {
        Setting value = context.parameters().get(name);
        if (value == null) {
            throw new Mistake("there is no parameter '" + name + "'. Give it with --set " + name + "=VALUE. "
                    + (context.parameters().isEmpty()
                            ? ""
                            : Suggestions.didYouMean(name, context.parameters().keySet())));
        }
        return value.isNull() ? Constant.NULL : Constant.untyped(value.text());
    }
}
