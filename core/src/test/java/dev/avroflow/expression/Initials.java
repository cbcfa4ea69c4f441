package dev.avroflow.expression;

import dev.avroflow.expression.function.Arguments;
import dev.avroflow.expression.function.SqlFunction;
import dev.avroflow.expression.term.Computed;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Types;

/** A function as a user adds it. */
public final class Initials implements SqlFunction {
    @Override
    public Manual manual() {
        return new Manual("initials(name)", "The first letter of each word.", "initials('Ada King')");
    }

    @Override
    public Term plan(Arguments arguments) {
        return Computed.byValue(Types.STRING, arguments.texts(), values -> of((String) values[0]));
    }

    private static String of(String name) {
        return name.replaceAll("(\\S)\\S*\\s*", "$1");
    }
}
