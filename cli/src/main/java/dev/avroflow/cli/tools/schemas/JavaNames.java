package dev.avroflow.cli.tools.schemas;

import dev.avroflow.error.DataException;
import dev.avroflow.schema.Schemas;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Protocol;
import org.apache.avro.Schema;

/** Checks the text that Apache's templates put into Java source, or into a file's path, without escaping it. */
final class JavaNames {
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}_$][\\p{L}\\p{Nd}_$]*+(?:\\.[\\p{L}_$][\\p{L}\\p{Nd}_$]*+)*+");

    private final Set<String> seen = new HashSet<>();

    void check(Protocol protocol) {
        require("the protocol's name", protocol.getName());
        if (protocol.getNamespace() != null) {
            require("the protocol's namespace", protocol.getNamespace());
        }
        protocol.getTypes().forEach(this::check);
        protocol.getMessages().forEach((name, message) -> {
            require("the name of a message", name);
            checkFields(message.getRequest());
            check(message.getResponse());
            check(message.getErrors());
        });
    }

    void check(Schema schema) {
        if (Schemas.isNamed(schema)) {
            if (!seen.add(schema.getFullName())) {
                return;
            }
            require("the name of a type", schema.getFullName());
        }
        switch (schema.getType()) {
            case RECORD -> checkFields(schema);
            case ENUM -> schema.getEnumSymbols().forEach(symbol -> require("a symbol", symbol));
            case ARRAY -> check(schema.getElementType());
            case UNION -> schema.getTypes().forEach(this::check);
            case STRING -> checkProperty(schema, "java-class");
            case MAP -> {
                checkProperty(schema, "java-key-class");
                check(schema.getValueType());
            }
            default -> {}
        }
    }

    private void checkFields(Schema record) {
        for (Schema.Field field : record.getFields()) {
            require("the name of a field", field.name());
            check(field.schema());
        }
    }

    private static void checkProperty(Schema schema, String property) {
        Object value = schema.getObjectProp(property);
        if (value != null) {
            require("the property " + property, value.toString());
        }
    }

    private static void require(String what, String text) {
        if (!NAME.matcher(text).matches()) {
            throw new DataException(what + " is '" + text
                    + "', which is not a Java name and would become code. Change it in the schema.");
        }
    }
}
