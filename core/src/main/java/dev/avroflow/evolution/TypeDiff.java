package dev.avroflow.evolution;

import dev.avroflow.schema.Kind;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;

/** The changes to one type itself, without a look at the types within it. */
final class TypeDiff {
    private static final String NEW_FIELD = "Keep the field as it was, and add a new one with a default.";

    private final ChangeLog log;

    TypeDiff(ChangeLog log) {
        this.log = log;
    }

    void compareNames(String path, Schema before, Schema after) {
        if (!before.getFullName().equals(after.getFullName())) {
            boolean backward = Schemas.answersTo(after, before);
            boolean forward = Schemas.answersTo(before, after);
            String advice = !backward
                    ? "Add \"aliases\": [\"" + before.getFullName() + "\"] to the type."
                    : !forward
                            ? "Update the readers first: only they know the alias."
                            : "Generated classes move, and some readers match a union's branches by full name.";
            log.add(
                    path,
                    "type renamed from " + before.getFullName() + " to " + after.getFullName(),
                    Compatibility.of(backward, forward),
                    advice);
        } else if (!before.getAliases().equals(after.getAliases())) {
            log.add(path, "the type's aliases changed", Compatibility.FULL, "");
        }
    }

    /** Returns whether the encoding, or what it means, has changed. */
    boolean compareMeaning(String path, ValueType before, ValueType after) {
        Schema was = before.value();
        Schema is = after.value();
        boolean sameEncoding = was.getType() == is.getType()
                && (is.getType() != Schema.Type.FIXED || was.getFixedSize() == is.getFixedSize());
        if (sameEncoding
                && before.kind() == after.kind()
                && before.scale() == after.scale()
                && before.precision() == after.precision()) {
            return false;
        }
        boolean sameType = was.getType() == is.getType();
        boolean backward = sameType ? sameEncoding : Readability.resolves(is, was);
        boolean forward = sameType ? sameEncoding : Readability.resolves(was, is);
        Compatibility compatibility = Compatibility.of(
                backward && Readability.keepsMeaning(after, before),
                forward && Readability.keepsMeaning(before, after));
        String description = before.name().equals(after.name())
                ? before.name() + " is now stored as " + storage(is) + ", not " + storage(was)
                : "type changed from " + before.name() + " to " + after.name();
        log.add(path, description, compatibility, typeAdvice(before, after, compatibility, backward || forward));
        return true;
    }

    void compareSymbols(String path, Schema before, Schema after) {
        List<String> added = after.getEnumSymbols().stream()
                .filter(symbol -> !before.hasEnumSymbol(symbol))
                .toList();
        List<String> removed = before.getEnumSymbols().stream()
                .filter(symbol -> !after.hasEnumSymbol(symbol))
                .toList();
        String oldDefault = before.getEnumDefault();
        String newDefault = after.getEnumDefault();
        if (!added.isEmpty()) {
            log.add(
                    path,
                    "symbols added: " + String.join(", ", added),
                    Compatibility.of(true, oldDefault != null),
                    oldDefault != null
                            ? "Old readers get " + oldDefault + " instead."
                            : "Update the readers first, or give their enum a default.");
        }
        if (!removed.isEmpty()) {
            log.add(
                    path,
                    "symbols removed: " + String.join(", ", removed),
                    Compatibility.of(newDefault != null, true),
                    newDefault != null
                            ? "Old values are read as " + newDefault + "."
                            : "Keep them, or give the enum a default.");
        }
        if (added.isEmpty() && removed.isEmpty() && !before.getEnumSymbols().equals(after.getEnumSymbols())) {
            log.add(path, "symbols reordered", Compatibility.FULL, "Their sort order changes.");
        }
        if (!Objects.equals(oldDefault, newDefault)) {
            log.add(
                    path,
                    "the enum's default changed from " + ChangeLog.shown(oldDefault) + " to "
                            + ChangeLog.shown(newDefault),
                    Compatibility.FULL,
                    "");
        }
    }

    private static String storage(Schema type) {
        return type.getType() == Schema.Type.FIXED
                ? "fixed(" + type.getFixedSize() + ")"
                : type.getType().getName();
    }

    private static String typeAdvice(ValueType before, ValueType after, Compatibility compatibility, boolean resolves) {
        boolean rounds = after.kind() == Kind.FLOAT
                ? before.kind().isInteger()
                : after.kind() == Kind.DOUBLE && before.kind() == Kind.LONG;
        return switch (compatibility) {
            case NONE ->
                resolves
                        ? "Most readers would give wrong values, and no error. " + NEW_FIELD
                                + " Or rewrite the data with 'avroflow copy --schema'."
                        : NEW_FIELD;
            case BACKWARD ->
                "Update the readers first."
                        + (rounds ? " Large whole numbers lose digits as " + after.name() + "." : "");
            case FORWARD -> "Old values may not fit. Keep the wider type.";
            case FULL ->
                before.isPlain() && after.isPlain()
                        ? "Bytes that are not UTF-8 cannot be read as a string."
                        : "The stored values stay the same: check that they mean the same to both sides.";
        };
    }
}
