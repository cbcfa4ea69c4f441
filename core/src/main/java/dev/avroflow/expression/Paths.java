package dev.avroflow.expression;

import dev.avroflow.error.Suggestions;
import dev.avroflow.expression.operator.Coercions;
import dev.avroflow.expression.syntax.Place;
import dev.avroflow.expression.syntax.Segment;
import dev.avroflow.expression.syntax.Syntax;
import dev.avroflow.expression.term.Steps;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.term.Unnest;
import dev.avroflow.expression.term.Variable;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Resolves paths against the input's schema. */
final class Paths {
    /**
     * How far a path has come.
     *
     * @param route the way there, spelled alike for all paths that take it
     * @param link the {@code [*]} that it ends in, if it does
     */
    record Reached(Term term, String route, @Nullable Unnest link) {
        Reached then(Term next, String step) {
            return new Reached(next, route + step, null);
        }
    }

    private final Binder binder;
    private final Term input;
    private final Deque<Chain> chains = new ArrayDeque<>();

    Paths(Binder binder, Schema input, @Nullable Chain chain) {
        this.binder = binder;
        this.input = Variable.input(input);
        if (chain != null) {
            chains.push(chain);
        }
    }

    /** Plans something with a chain of its own for the collections that are not being run through already. */
    <T> T within(Chain chain, Supplier<T> planner) {
        chains.push(chain);
        try {
            return planner.get();
        } finally {
            chains.pop();
        }
    }

    Reached follow(Syntax syntax) {
        if (syntax instanceof Syntax.Path path) {
            return follow(new Reached(input, "$", null), path.segments());
        } else if (syntax instanceof Syntax.Access access) {
            return follow(follow(access.base()), access.segments());
        }
        return new Reached(binder.bind(syntax), syntax.canonical(), null);
    }

    private Reached follow(Reached start, List<Segment> segments) {
        Reached reached = start;
        for (Segment segment : segments) {
            boolean isWrapped = reached.route().equals("$") && Schemas.isWrapper(input.schema());
            if (segment instanceof Segment.Name name) {
                reached = named(reached, name);
            } else {
                reached = subscript(
                        collectionOf(
                                isWrapped
                                        ? field(
                                                reached,
                                                input.schema().getFields().get(0))
                                        : reached,
                                segment),
                        segment);
            }
        }
        return reached;
    }

    private static Reached named(Reached from, Segment.Name name) {
        Term term = from.term();
        List<Schema> branches = term.type().branches();
        boolean isRecord = branches.size() == 1 && branches.get(0).getType() == Schema.Type.RECORD;
        int tag = term.schema().isUnion() ? Fields.branch(branches, name) : -1;
        if (isRecord && (tag < 0 || Fields.find(branches.get(0), name) != null)) {
            return field(from, Fields.require(branches.get(0), name));
        } else if (tag >= 0) {
            return branches.size() == 1 ? from : branch(from, tag);
        } else if (branches.size() > 1) {
            throw name.place().error("the union has no branch '" + name.name() + "'. " + suggestBranch(branches, name));
        }
        String remedy = term.kind() == Kind.ARRAY
                ? " Put [*] or an index such as [0] before the name."
                : term.kind() == Kind.MAP ? " Write ['" + name.name() + "'] for a key." : "";
        throw name.place().error(term.type().name() + " has no field '" + name.name() + "'." + remedy);
    }

    private static String suggestBranch(List<Schema> branches, Segment.Name name) {
        for (Schema branch : branches) {
            if (branch.getType() == Schema.Type.RECORD && Fields.find(branch, name) != null) {
                return "Name the branch first: " + Names.ofBranch(branch, branches) + "." + name.name() + ".";
            }
        }
        return Suggestions.didYouMean(
                name.name(),
                branches.stream()
                        .map(branch -> Names.ofBranch(branch, branches))
                        .toList());
    }

    private static Reached field(Reached from, Schema.Field field) {
        return from.then(Steps.field(from.term(), field), "." + field.pos() + ";");
    }

    private static Reached branch(Reached from, int tag) {
        return from.then(Steps.branch(from.term(), tag), "|" + tag + ";");
    }

    /** The array or map that a subscript applies to, which may be a union's only one. */
    private static Reached collectionOf(Reached from, Segment segment) {
        List<Schema> branches = from.term().type().branches();
        int[] tags = IntStream.range(0, branches.size())
                .filter(tag -> branches.get(tag).getType() == Schema.Type.ARRAY
                        || branches.get(tag).getType() == Schema.Type.MAP)
                .toArray();
        if (tags.length != 1) {
            throw segment.place()
                    .error(
                            tags.length == 0
                                    ? "only an array or a map takes [...], but this is "
                                            + from.term().type().name() + "."
                                    : "the union has an array and a map. Put .array or .map before the [...].");
        }
        return branches.size() == 1 ? from : branch(from, tags[0]);
    }

    private Reached subscript(Reached from, Segment segment) {
        if (segment instanceof Segment.Each) {
            Unnest link = link(from, segment.place());
            return new Reached(link.element(), from.route() + "[*]", link);
        }
        boolean isMap = from.term().kind() == Kind.MAP;
        Syntax key;
        if (segment instanceof Segment.Word word) {
            key = isMap
                    ? new Syntax.Constant(word.place(), Syntax.Constant.Form.STRING, word.word())
                    : new Syntax.Path(word.place(), List.of(new Segment.Name(word.place(), word.word(), false)));
        } else {
            key = ((Segment.Index) segment).index();
        }
        Term found = Binder.at(
                key.place(),
                () -> isMap
                        ? Steps.value(from.term(), Coercions.toText(binder.bind(key)))
                        : Steps.item(from.term(), Coercions.toLong(binder.bind(key))));
        return from.then(found, "[" + key.canonical() + "]");
    }

    private Unnest link(Reached collection, Place place) {
        for (Chain chain : chains) {
            Unnest known = chain.find(collection.route());
            if (known != null) {
                return known;
            }
        }
        if (chains.isEmpty()) {
            throw place.error("[*] gives a row for each element, which only select and set can do. "
                    + "Select the elements first, or put the expression in each(...) or exists(...).");
        }
        return chains.element().link(collection.route(), collection.term(), place);
    }
}
