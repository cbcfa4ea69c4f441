package dev.avroflow.schema;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** Gives columns names that Avro allows, and remembers the names that they came with. */
public final class Names {
    /** The field property that holds a column's name where Avro forbids it. */
    public static final String ORIGINAL = "avroflow.name";

    /** The names of Avro's primitive types, which no named type may take. */
    public static final Set<String> PRIMITIVES =
            Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

    private static final Pattern LEGAL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private Names() {}

    public static boolean isLegal(String name) {
        return LEGAL.matcher(name).matches();
    }

    /** The name without accents, and with an underscore for each run of characters that Avro forbids. */
    public static String legal(String name) {
        if (isLegal(name)) {
            return name;
        }
        String plain = java.text.Normalizer.normalize(name.strip(), java.text.Normalizer.Form.NFKD)
                .replaceAll("\\p{M}+", "")
                .replaceAll("^[^A-Za-z0-9_]+|[^A-Za-z0-9_]+$", "")
                .replaceAll("[^A-Za-z0-9_]+", "_");
        return plain.isEmpty() ? "column" : isLegal(plain) ? plain : "_" + plain;
    }

    /** A field for each column. Legal names stay; the others become legal and distinct, the same on every run. */
    public static List<Schema.Field> fields(List<String> columns, List<Schema> types) {
        Set<String> reserved = new HashSet<>(columns);
        Set<String> taken = new HashSet<>();
        Set<String> originals = new HashSet<>();
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String column = columns.get(i);
            String stem = legal(column);
            String name = stem;
            for (int n = 2; taken.contains(name) || (!name.equals(column) && reserved.contains(name)); n++) {
                name = stem + "_" + n;
            }
            taken.add(name);
            Schema.Field field = Schemas.field(name, types.get(i));
            // A second column of one name keeps its number, or the two would share a key in JSON.
            if (!stem.equals(column) && originals.add(column)) {
                field.addProp(ORIGINAL, column);
            }
            fields.add(field);
        }
        return fields;
    }

    /** The name that the field has outside Avro: in a header, as a JSON key, or as a column. */
    public static String external(Schema.Field field) {
        return Objects.requireNonNullElse(field.getProp(ORIGINAL), field.name());
    }

    /** A branch's name within its union: the short one, or the full one where short ones collide. */
    public static String ofBranch(Schema branch, List<Schema> branches) {
        long alike = branches.stream()
                .filter(other -> other.getName().equals(branch.getName()))
                .count();
        return alike > 1 ? branch.getFullName() : branch.getName();
    }
}
