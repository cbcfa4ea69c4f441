package dev.avroflow.schema;

import dev.avroflow.error.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** Finds the type at a path, as {@link SchemaOutline} prints paths. */
public final class SchemaPath {
    private static final Pattern SEGMENT =
            Pattern.compile("\\G(?:\\[[^]]*+]|(?:^|\\.)(?:\"((?:[^\"]|\"\")++)\"|([^.\\[\"]++)))");

    private SchemaPath() {}

    /** The type as declared there, or an {@link IllegalArgumentException} that says where the path goes astray. */
    public static Schema find(Schema root, String path) {
        String rest = path.strip().replaceFirst("^\\$\\.?", "");
        Matcher segment = SEGMENT.matcher(rest);
        Schema type = root;
        int done = 0;
        while (segment.find()) {
            String name = segment.group(1) != null ? segment.group(1).replace("\"\"", "\"") : segment.group(2);
            String place = done == 0 ? "the schema" : rest.substring(0, done);
            type = name == null ? element(type, place) : member(type, name, place);
            done = segment.end();
        }
        if (done < rest.length()) {
            throw new IllegalArgumentException("'" + path + "' is not a path such as customer.address or items[*].");
        }
        return type;
    }

    private static Schema element(Schema type, String place) {
        List<Schema> collections = Schemas.branches(type).stream()
                .filter(branch -> branch.getType() == Schema.Type.ARRAY || branch.getType() == Schema.Type.MAP)
                .toList();
        if (collections.size() != 1) {
            throw new IllegalArgumentException(place + " is " + ValueType.of(type) + ", not one array or map.");
        }
        return ValueType.of(collections.get(0)).element();
    }

    /** A record's field, by name or alias, or else a union's branch. */
    private static Schema member(Schema type, String name, String place) {
        List<Schema> branches = Schemas.branches(type);
        Map<String, Schema> members = new LinkedHashMap<>();
        if (branches.size() == 1 && branches.get(0).getType() == Schema.Type.RECORD) {
            branches.get(0).getFields().forEach(field -> members.put(field.name(), field.schema()));
            branches.get(0)
                    .getFields()
                    .forEach(field -> field.aliases().forEach(alias -> members.putIfAbsent(alias, field.schema())));
        }
        if (type.isUnion()) {
            branches.forEach(branch -> members.putIfAbsent(Names.ofBranch(branch, branches), branch));
            branches.forEach(branch -> members.putIfAbsent(branch.getFullName(), branch));
        }
        Schema member = members.get(name);
        if (member == null) {
            throw new IllegalArgumentException(place + " is " + ValueType.of(type) + ", and has no '" + name + "'. "
                    + Suggestions.didYouMean(name, members.keySet()));
        }
        return member;
    }
}
