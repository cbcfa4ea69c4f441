package dev.avroflow.studio.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Context;
import dev.avroflow.error.UsageException;
import dev.avroflow.expression.Mapping;
import dev.avroflow.expression.syntax.Item;
import dev.avroflow.expression.syntax.Parser;
import dev.avroflow.expression.syntax.Syntax;
import dev.avroflow.pipeline.file.PipelineFile;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import dev.avroflow.studio.mapping.SelectList.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A {@code select} step as lines to the columns of a table: one that exists, or a new one that the lines make. */
final class SelectDrawing implements Drawing {
    private static final String NEW = "new";
    private static final String OWN = "entry:";
    private static final String EXISTING = "column:";

    /** What the engine makes of one entry: its fields, or a mistake. */
    private record Checked(
            List<Schema.Field> fields, @Nullable String problem) {}

    private final SelectList list;
    private final List<Entry> entries;
    private final Sources sources;
    private final List<Part> columns;
    private final Context context;

    /** @param table the schema of the table that the rows are added to, if they are */
    SelectDrawing(JsonNode settings, Schema input, @Nullable Schema table, Context context) {
        this.list = new SelectList(settings);
        this.entries = list.entries;
        this.sources = new Sources(input, true);
        this.columns = table == null ? List.of() : Part.of(table).children;
        this.context = context;
    }

    SelectList list() {
        return list;
    }

    @Override
    public Sources sources() {
        return sources;
    }

    @Override
    public List<Target> targets() {
        List<Checked> checked = check();
        Map<String, Integer> byName = positions(checked);
        List<Target> rows = new ArrayList<>();
        Set<Integer> shown = new HashSet<>();
        for (Part column : columns) {
            int at = byName.getOrDefault(folded(column.label), -1);
            String expression = at < 0 ? "" : entries.get(at).expression();
            String problem = at < 0 ? null : checked.get(at).problem();
            if (at >= 0 && !isStar(entries.get(at))) {
                shown.add(at);
            }
            List<String> reads = at < 0 || shown.contains(at) ? sources.readBy(expression) : List.of();
            rows.add(new Target(
                    EXISTING + column.label,
                    column.label,
                    Target.Role.VALUE,
                    column.shortType(),
                    column.kind(),
                    expression,
                    reads,
                    problem,
                    false,
                    List.of()));
        }
        for (int at = 0; at < entries.size(); at++) {
            if (!shown.contains(at)) {
                rows.add(ownRow(at, checked.get(at)));
            }
        }
        rows.add(new Target(NEW, "New column", Target.Role.NEW_COLUMN, "", "", "", List.of(), null, false, List.of()));
        return rows;
    }

    @Override
    public String connect(String source, String target) {
        if (!target.equals(NEW)) {
            return write(target, sources.value(source).expression());
        }
        addColumns(sources.leavesOf(source).isEmpty() ? List.of(sources.value(source)) : sources.leavesOf(source));
        return NEW;
    }

    @Override
    public String write(String target, String expression) {
        List<Checked> checked = check();
        int at = position(target, checked);
        if (at >= 0 && expression.isBlank()) {
            entries.remove(at);
            return !target.startsWith(OWN) ? target : at < entries.size() ? OWN + at : NEW;
        } else if (at >= 0) {
            Entry before = entries.get(at);
            Entry unnamed = new Entry(null, expression, null);
            entries.set(
                    at,
                    isStar(unnamed) || (isStar(before) && before.name() == null)
                            ? unnamed
                            : new Entry(nameOf(before, checked.get(at)), expression, null));
        } else if (!expression.isBlank()) {
            Entry unnamed = new Entry(null, expression, null);
            String name = target.equals(NEW)
                    ? free(List.of(nameOf(unnamed, check(unnamed))), taken(checked))
                    : PipelineFile.literal(target.substring(EXISTING.length()));
            entries.add(isStar(unnamed) ? unnamed : new Entry(name, expression, null));
            return rowOf(name, entries.size() - 1);
        }
        return target;
    }

    String rename(String target, String name) {
        List<Checked> checked = check();
        int at = ownPosition(target);
        if (name.isBlank() || isStar(entries.get(at)) || positions(checked).getOrDefault(folded(name), at) != at) {
            throw new UsageException(
                    name.isBlank()
                            ? "A column needs a name."
                            : isStar(entries.get(at))
                                    ? "Columns that come through * keep their names."
                                    : "Another column is called '" + name + "'.");
        }
        entries.set(at, new Entry(name, entries.get(at).expression(), null));
        return rowOf(name, at);
    }

    String move(String target, int by) {
        int at = ownPosition(target);
        int to = Math.max(0, Math.min(entries.size() - 1, at + by));
        entries.add(to, entries.remove(at));
        return OWN + to;
    }

    /** A new table has no names to match, so it takes each field outside collections that no line reads. */
    @Override
    public void match() {
        if (columns.isEmpty()) {
            Set<String> read = entries.stream()
                    .flatMap(entry -> sources.readBy(entry.expression()).stream())
                    .collect(Collectors.toSet());
            addColumns(sources.leaves(sources.rows(), false).stream()
                    .filter(value -> value.part().withAncestors().noneMatch(part -> read.contains(part.path))
                            && !read.contains(value.expression()))
                    .toList());
            return;
        }
        Map<String, Integer> filled = positions(check());
        List<NameMatch.Wanted> open = columns.stream()
                .filter(column -> !filled.containsKey(folded(column.label)))
                .map(column -> new NameMatch.Wanted(column.label, List.of(List.of(column.label)), column.type.schema()))
                .toList();
        // Naming the record too lets order_id find the id of an Order.
        List<Sources.Value> values = sources.unread(entries.stream().map(Entry::expression)).stream()
                .map(value -> new Sources.Value(
                        value.expression(),
                        Stream.concat(Stream.of(sources.schema.getName()), value.names().stream())
                                .toList(),
                        value.type(),
                        value.part()))
                .toList();
        Map<String, Sources.Value> found = NameMatch.of(open, values);
        open.stream()
                .filter(column -> found.containsKey(column.id()))
                .forEach(column -> entries.add(new Entry(
                        PipelineFile.literal(column.id()),
                        requireNonNull(found.get(column.id())).expression(),
                        null)));
    }

    @Override
    public JsonNode settings() {
        return list.with(entries);
    }

    @Override
    public Optional<JsonNode> finishedPart() {
        List<Checked> checked = check();
        List<Entry> sound = IntStream.range(0, entries.size())
                .filter(at -> checked.get(at).problem() == null)
                .mapToObj(entries::get)
                .toList();
        return sound.isEmpty() ? Optional.empty() : Optional.of(list.with(sound));
    }

    private Target ownRow(int at, Checked checked) {
        Entry entry = entries.get(at);
        Optional<Part> only = checked.fields().size() != 1
                ? Optional.empty()
                : Optional.of(Part.of(Schemas.record(
                                "Row",
                                List.of(Schemas.copyField(checked.fields().get(0)))))
                        .children
                        .get(0));
        String type = only.map(Part::shortType)
                .orElse(checked.fields().isEmpty() ? "" : checked.fields().size() + " columns");
        return new Target(
                OWN + at,
                nameOf(entry, checked),
                Target.Role.COLUMN,
                type,
                only.map(Part::kind).orElse(""),
                entry.expression(),
                sources.readBy(entry.expression()),
                checked.problem(),
                false,
                List.of());
    }

    private void addColumns(List<Sources.Value> values) {
        Set<String> taken = taken(check());
        for (Sources.Value value : values) {
            List<String> names = value.names();
            int least = value.isDerived() || value.part().role != Part.Role.FIELD ? 2 : 1;
            List<String> candidates = IntStream.rangeClosed(Math.min(least, names.size()), names.size())
                    .mapToObj(length -> String.join("_", names.subList(names.size() - length, names.size())))
                    .toList();
            entries.add(new Entry(PipelineFile.literal(free(candidates, taken)), value.expression(), null));
        }
    }

    /** The first of the names that is free, or else the last with a number. It is then taken. */
    private static String free(List<String> names, Set<String> taken) {
        Stream<String> numbered = Stream.iterate(2, n -> n + 1).map(n -> names.get(names.size() - 1) + "_" + n);
        return Stream.concat(names.stream(), numbered)
                .filter(name -> taken.add(folded(name)))
                .findFirst()
                .orElseThrow();
    }

    private Set<String> taken(List<Checked> checked) {
        return new HashSet<>(positions(checked).keySet());
    }

    private String rowOf(String name, int at) {
        return columns.stream()
                .filter(column -> folded(column.label).equals(folded(name)))
                .map(column -> EXISTING + column.label)
                .findFirst()
                .orElse(OWN + at);
    }

    /** The entry that a row shows, or -1 if it shows none. */
    private int position(String target, List<Checked> checked) {
        if (target.startsWith(EXISTING)) {
            int at = positions(checked).getOrDefault(folded(target.substring(EXISTING.length())), -1);
            if (at >= 0 && isStar(entries.get(at))) {
                throw new UsageException("This column is filled by "
                        + entries.get(at).expression() + ". Change or remove that line first.");
            }
            return at;
        }
        return target.equals(NEW) ? -1 : ownPosition(target);
    }

    private int ownPosition(String target) {
        return IntStream.range(0, entries.size())
                .filter(at -> target.equals(OWN + at))
                .findFirst()
                .orElseThrow(() -> new UsageException("The mapping has no such column."));
    }

    /** The entry that gives each name, in lower case since tables take names in any. */
    private Map<String, Integer> positions(List<Checked> checked) {
        Map<String, Integer> positions = new HashMap<>();
        for (int at = 0; at < entries.size(); at++) {
            positions.putIfAbsent(folded(nameOf(entries.get(at), checked.get(at))), at);
            for (Schema.Field field : checked.get(at).fields()) {
                positions.putIfAbsent(folded(Names.external(field)), at);
            }
        }
        return positions;
    }

    /** Each entry alone, and then all that are sound together, since two may share a name or unnest side by side. */
    private List<Checked> check() {
        List<Checked> checked = entries.stream().map(this::check).collect(Collectors.toCollection(ArrayList::new));
        Map<Integer, Item> sound = new TreeMap<>();
        IntStream.range(0, entries.size())
                .filter(at -> !checked.get(at).fields().isEmpty())
                .forEach(at -> sound.put(at, item(entries.get(at), at)));
        while (!sound.isEmpty()) {
            try {
                Mapping.select(List.copyOf(sound.values()), sources.schema, context, list.keepsEmpty());
                break;
            } catch (UsageException mistake) {
                int at = Formulas.numberIn(mistake);
                checked.set(at, new Checked(checked.get(at).fields(), Formulas.reason(mistake)));
                sound.remove(at);
            }
        }
        return checked;
    }

    private Checked check(Entry entry) {
        if (Formulas.hasParameter(entry.expression())) {
            return new Checked(List.of(), null);
        }
        try {
            return new Checked(
                    Mapping.select(List.of(item(entry, 0)), sources.schema, context, list.keepsEmpty())
                            .schema()
                            .getFields(),
                    null);
        } catch (UsageException mistake) {
            return new Checked(List.of(), Formulas.reason(mistake));
        }
    }

    private static Item item(Entry entry, int at) {
        Setting text = Formulas.numbered(entry.expression(), at);
        return entry.name() == null ? Parser.items(text).get(0) : new Item(Parser.expression(text), entry.name());
    }

    private static boolean isStar(Entry entry) {
        return Formulas.attempt(() -> item(entry, 0).syntax()).orElse(null) instanceof Syntax.Star;
    }

    private static String nameOf(Entry entry, Checked checked) {
        if (entry.name() != null) {
            return entry.name();
        }
        return isStar(entry)
                ? entry.expression()
                : checked.fields().isEmpty()
                        ? Schemas.VALUE
                        : PipelineFile.literal(Names.external(checked.fields().get(0)));
    }

    /** The same for a name as the data has it and as a pipeline spells it. */
    private static String folded(String name) {
        return name.replace("$${", "${").toLowerCase(Locale.ROOT);
    }
}
