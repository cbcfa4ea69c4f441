package dev.avroflow.expression.operator;

import dev.avroflow.error.ValueException;
import dev.avroflow.expression.term.Constant;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Mistake;
import dev.avroflow.expression.type.Types;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;

/** Gives terms the type that their context needs, without being asked. No value changes by it. */
public final class Coercions {
    private Coercions() {}

    /** The terms in their common type. Each stays as nullable as it is. */
    public static List<Term> unify(List<Term> terms) {
        return unify(terms.stream().map(Coercions::unwrapped).toList(), false);
    }

    /** As {@link #unify}, except that a number that meets a double becomes the nearest double. */
    public static List<Term> forComparison(List<Term> terms) {
        return unify(
                terms.stream()
                        .map(term -> term.kind() == Kind.DATETIME_STRING ? toTemporal(term) : unwrapped(term))
                        .toList(),
                true);
    }

    /** The term in a type that {@link Types#unify} gave for it, or that it is a literal of. */
    public static Term to(Term term, Schema type) {
        return Constant.isUntyped(term) ? Constant.valueOf(Casts.exact(term, type)) : Casts.exact(term, type);
    }

    public static Term toBoolean(Term term) {
        return require(term, term.kind() == Kind.BOOLEAN, Types.BOOLEAN, "a condition");
    }

    public static Term toText(Term term) {
        return require(term, Types.isTextual(term.kind()), Types.STRING, "text");
    }

    public static Term toLong(Term term) {
        return require(term, term.kind().isInteger(), Types.LONG, "a whole number");
    }

    /** The term as any kind of number. */
    public static Term toNumber(Term term) {
        if (Constant.isUntyped(term)) {
            return Constant.number(((Constant) term).value().toString().strip());
        }
        Term number = unwrapped(term);
        return number.kind().isNumber() ? number : require(term, false, Types.INT, "a number");
    }

    /** The term as a date, time or timestamp. A literal is a timestamp unless it has the shape of a date. */
    public static Term toTemporal(Term term) {
        if (term.kind() == Kind.DATETIME_STRING) {
            return to(term, Types.temporal(Kind.LOCAL_TIMESTAMP, 6));
        } else if (term.kind().isTemporal()) {
            return term;
        }
        boolean isDate =
                Constant.isUntyped(term) && ((Constant) term).value().toString().length() == "yyyy-MM-dd".length();
        return require(term, false, isDate ? Types.DATE : Types.temporal(Kind.TIMESTAMP, 6), "a date or a time");
    }

    /** The term as bytes, which for text are its UTF-8. */
    public static Term toBytes(Term term) {
        return to(Types.isBinary(term.kind()) ? term : toText(term), Types.BYTES);
    }

    /** Any scalar as text. */
    public static Term spelled(Term term) {
        if (term.kind().isNested() && term.kind() != Kind.UNION) {
            throw new Mistake(
                    "expected a single value, but found " + term.type().name() + ". Convert it with to_json(...).");
        }
        return to(term, Types.STRING);
    }

    /** The error for a term that is not what its place needs. */
    public static Mistake expected(String wanted, Term found) {
        return new Mistake("expected " + wanted + ", but found " + found.type().name() + ". " + remedy(List.of(found)));
    }

    /** A decimal that is held as a record of scale and digits, as a plain one. */
    private static Term unwrapped(Term term) {
        List<Schema> branches = term.type().branches();
        boolean isDecimal =
                branches.size() == 1 && ValueType.of(branches.get(0)).kind() == Kind.BIG_DECIMAL;
        return isDecimal ? Casts.exact(term, Types.BIG_DECIMAL) : term;
    }

    private static Term require(Term term, boolean fits, Schema type, String wanted) {
        if (!fits && !Constant.isUntyped(term) && term.kind() != Kind.NULL) {
            throw expected(wanted, term);
        }
        return to(term, type);
    }

    private static List<Term> unify(List<Term> terms, boolean mayRound) {
        List<Term> typed = new ArrayList<>(terms);
        typed.removeIf(Constant::isUntyped);
        List<Term> varying = new ArrayList<>(typed);
        varying.removeIf(term -> term instanceof Constant && term.kind().isNumber());
        ValueType context = ValueType.of(commonType(varying));
        if (context.kind() == Kind.NULL) {
            context = ValueType.of(commonType(typed));
        }
        List<Term> adapted = new ArrayList<>();
        for (Term term : terms) {
            adapted.add(adapt(term, context));
        }
        Schema common = Schemas.required(commonType(adapted));
        boolean rounds = mayRound && ValueType.of(common).kind() == Kind.DOUBLE;
        adapted.replaceAll(term -> rounds ? Casts.toFloating(term, common) : to(term, common));
        return adapted;
    }

    /** A literal in the type nearest to the context that holds it. */
    static Term adapt(Term term, ValueType context) {
        if (!(term instanceof Constant constant) || constant.isNull() || context.kind() == Kind.NULL) {
            return term;
        }
        if (!Constant.isUntyped(term)) {
            return term.kind().isNumber() ? narrow(constant, context) : term;
        } else if (context.kind().isNumber() && !context.kind().isFloating()) {
            return narrow((Constant) toNumber(term), context);
        } else if (context.kind() == Kind.UNION && context.branches().size() > 1) {
            return term;
        }
        try {
            return to(term, Schemas.required(context.schema()));
        } catch (ValueException refusal) {
            if (!context.kind().isTemporal() || context.kind() == Kind.DATE || context.scale() == 9) {
                throw refusal;
            }
            return adapt(term, ValueType.of(Types.temporal(context.kind(), context.scale() + 3)), refusal);
        }
    }

    /** A time that is finer than the context takes a finer unit. */
    private static Term adapt(Term term, ValueType finer, ValueException refusal) {
        try {
            return finer.kind() == Kind.TIME ? to(term, finer.schema()) : adapt(term, finer);
        } catch (ValueException alsoRefused) {
            throw refusal;
        }
    }

    /** A whole literal beside a decimal takes only the digits that it has, and 0.1 beside a float is a float. */
    private static Term narrow(Constant number, ValueType context) {
        if (context.kind() == Kind.DECIMAL && number.kind().isInteger()) {
            return to(number, Types.decimal(new BigDecimal(number.value().toString()).precision(), 0));
        }
        Term asFloat = context.kind() == Kind.FLOAT ? Casts.exact(number, Types.FLOAT) : number;
        return asFloat instanceof Constant ? asFloat : number;
    }

    private static Schema commonType(List<Term> terms) {
        Schema common = Schemas.NULL;
        for (Term term : terms) {
            Schema wider = Types.unify(common, term.schema());
            if (wider == null) {
                throw new Mistake(ValueType.of(common).name() + " and "
                        + term.type().name() + " do not go together. " + remedy(terms));
            }
            common = wider;
        }
        return common;
    }

    private static String remedy(List<Term> terms) {
        for (Term term : terms) {
            List<Schema> branches = term.type().branches();
            if (branches.size() > 1) {
                return "Name a branch of the union, as in ." + Names.ofBranch(branches.get(0), branches)
                        + ", or cast it.";
            }
        }
        return "Convert it with cast(... as ...).";
    }
}
