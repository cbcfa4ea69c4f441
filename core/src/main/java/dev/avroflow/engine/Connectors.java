package dev.avroflow.engine;

import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Option;
import dev.avroflow.connector.Conformed;
import dev.avroflow.connector.Connector;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Source;
import dev.avroflow.connector.Target;
import dev.avroflow.convert.Rules;
import dev.avroflow.files.FileConnector;
import dev.avroflow.pipeline.Input;
import dev.avroflow.schema.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** The installed connectors, and the opening of endpoints through them. */
public final class Connectors {
    private static final List<Connector> ALL = Stream.concat(
                    ServiceLoader.load(Connector.class, Connectors.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get),
                    Stream.of(new FileConnector()))
            .toList();

    private Connectors() {}

    public static List<Connector> all() {
        return ALL;
    }

    public static Connector of(Endpoint endpoint) {
        return ALL.stream()
                .filter(connector -> connector.handles(endpoint))
                .findFirst()
                .orElseThrow();
    }

    public static Source read(Input input, Context context) {
        return input instanceof Input.Located located
                ? read(located.endpoint(), context)
                : Io.call("read", () -> ((Input.Supplied) input).open(context));
    }

    /** Opens a source, in the schema that its options give if they give one. */
    public static Source read(Endpoint endpoint, Context context) {
        // A faulty schema is reported before anything is opened.
        endpoint.options().find(Option.SCHEMA).ifPresent(context::schema);
        return conformed(Io.call("read " + endpoint, () -> of(endpoint).read(endpoint, context)), endpoint, context);
    }

    /** The endpoint's source in the schema that its options give, if they give one. */
    public static Source conformed(Source source, Endpoint endpoint, Context context) {
        Optional<Schema> wanted =
                endpoint.options().find(Option.SCHEMA).map(context::schema).map(Schemas::asRows);
        // Formats that take the schema themselves may be followed by columns of the file's name.
        if (wanted.isEmpty() || startsWith(source.schema(), wanted.get())) {
            return source;
        }
        try {
            return Conformed.to(wanted.get(), source, Rules.CAST);
        } catch (RuntimeException e) {
            Io.run("close " + endpoint, source::close);
            throw e;
        }
    }

    /** As {@link Connector#write}. */
    public static Target<?> write(Endpoint to, Schema schema, String defaultName, Context context) {
        return Io.call("write " + to, () -> of(to).write(to, schema, defaultName, context));
    }

    private static boolean startsWith(Schema actual, Schema wanted) {
        int count = wanted.getFields().size();
        return actual.equals(wanted)
                || (actual.getFullName().startsWith(wanted.getFullName())
                        && actual.getFields().size() > count
                        && actual.getFields().subList(0, count).equals(wanted.getFields()));
    }
}
