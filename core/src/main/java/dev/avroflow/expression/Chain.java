package dev.avroflow.expression;

import dev.avroflow.expression.syntax.Place;
import dev.avroflow.expression.term.Rows;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.term.Unnest;
import dev.avroflow.schema.Projection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The collections that {@code [*]} runs through, each within the one before. */
final class Chain {
    private final boolean keepEmpty;
    private final Map<String, Unnest> links = new LinkedHashMap<>();
    private String innermost = "";

    Chain(boolean keepEmpty) {
        this.keepEmpty = keepEmpty;
    }

    /** The link for a collection, which {@code route} identifies by the way from the row to it. */
    Unnest link(String route, Term collection, Place place) {
        Unnest link = links.get(route);
        if (link == null) {
            if (!innermost.isEmpty() && !route.contains(innermost + "[*]")) {
                throw place.error("this [*] is not within the other one, so their elements cannot be paired. "
                        + "Give each collection a target of its own, or take them one step at a time.");
            }
            link = new Unnest(collection, keepEmpty);
            links.put(route, link);
            innermost = route;
        }
        return link;
    }

    @Nullable
    Unnest find(String route) {
        return links.get(route);
    }

    boolean isEmpty() {
        return links.isEmpty();
    }

    /** A row for each element of the innermost collection. */
    Rows expand(Rows rows) {
        Rows expanded = rows;
        for (Unnest link : links.values()) {
            expanded = link.expand(expanded);
        }
        return expanded;
    }

    Projection needs() {
        Projection needs = Projection.NONE;
        for (Unnest link : links.values()) {
            needs = needs.plus(link.collection().needs(Projection.NONE));
        }
        return needs;
    }
}
