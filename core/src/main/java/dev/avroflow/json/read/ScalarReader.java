package dev.avroflow.json.read;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.schema.Kind;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;

/** Reads a string, number or boolean into a type that is not nested. */
final class ScalarReader implements ValueAction<JsonCursor> {
    private final ValueType type;
    private final JsonRules.Dialect dialect;
    private final Token natural;
    private final boolean nullable;
    private final ScalarParser parser;
    private final ScalarParser verbatim;

    ScalarReader(ValueType type, boolean nullable, JsonRules rules) {
        this.type = type;
        this.nullable = nullable;
        dialect = rules.dialect();
        natural = Token.of(type, rules.isTagged());
        parser = rules.scalars().apply(type);
        verbatim = dialect == JsonRules.Dialect.PLAIN ? ScalarParsers.verbatim(type) : parser;
    }

    @Override
    public void run(JsonCursor json, Vector into, int row) {
        int start = json.peek();
        Token token = Token.startingWith(start);
        if (token != natural) {
            readOther(json, token, into, row);
            return;
        }
        if (start == '"') {
            json.string();
        } else {
            json.bare();
        }
        (json.verbatim ? verbatim : parser).parse(json.token, json.tokenStart, json.tokenLength, into, row);
    }

    private void readOther(JsonCursor json, Token token, Vector into, int row) {
        if (nullable && json.takeNull()) {
            into.setNull(row);
            return;
        }
        int start = json.at;
        if (token.isScalar() && dialect != JsonRules.Dialect.INFERRED) {
            json.skipValue();
            // JSON has no NaN or infinity, so they are written as strings.
            boolean nonFinite = type.kind().isFloating()
                    && token == Token.STRING
                    && json.tokenLength > 0
                    && json.token[json.tokenStart + json.tokenLength - 1] > '9';
            boolean holdsText = token == Token.STRING || (type.kind() != Kind.BYTES && type.kind() != Kind.FIXED);
            if (nonFinite || (dialect == JsonRules.Dialect.PLAIN && !json.verbatim && holdsText)) {
                (json.verbatim ? verbatim : parser).parse(json.token, json.tokenStart, json.tokenLength, into, row);
                return;
            }
        }
        json.at = start;
        throw json.mismatch(type.name(), JsonReaders.remedy(dialect, token));
    }
}
