package dev.avroflow.jdbc.write.plan;

import dev.avroflow.config.Mode;
import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.error.UsageException;
import dev.avroflow.jdbc.database.DatabaseOptions;
import dev.avroflow.jdbc.dialect.TableName;
import dev.avroflow.jdbc.layout.Layout;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.avro.Schema;

/**
 * What the user asked of a target.
 *
 * @param named whether the user named the table, and so may have qualified it
 */
public record Request(
        Schema schema, String table, boolean named, Mode mode, Layout.Placement placement, List<String> key) {
    private enum Nested {
        TABLES,
        JSON
    }

    public static Request of(Options options, Schema schema, String defaultName) {
        Mode mode = Mode.of(options);
        Optional<Setting> key = options.find(DatabaseOptions.KEY);
        if (key.isPresent() && mode != Mode.UPSERT) {
            throw key.get().error("a key is for --mode upsert.");
        }
        Optional<String> named = options.text(DatabaseOptions.TABLE);
        String table = named.orElse(defaultName);
        if (table.isBlank() || table.toLowerCase(Locale.ROOT).matches("(?s)(.*\\.)?" + TableName.OWN + ".*")) {
            throw new UsageException("'" + table + "' cannot be the name of a table. Give another with --table.");
        }
        return new Request(
                schema,
                table,
                named.isPresent(),
                mode,
                options.choice(DatabaseOptions.NESTED, Nested.TABLES) == Nested.JSON
                        ? Layout.Placement.JSON
                        : Layout.Placement.TABLES,
                key.map(Setting::names).orElse(List.of()));
    }
}
