package dev.avroflow.cli.command;

import dev.avroflow.cli.console.Console;
import dev.avroflow.cli.console.TerminalText;
import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.Source;
import dev.avroflow.engine.Connectors;
import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.SchemaLoader;
import dev.avroflow.schema.SchemaOutline;
import dev.avroflow.schema.SchemaText;
import dev.avroflow.schema.Schemas;
import dev.avroflow.storage.FileNames;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import picocli.CommandLine;

/** {@code avroflow schema}. */
@CommandLine.Command(
        name = "schema",
        customSynopsis = "avroflow schema SOURCE... [OPTIONS]",
        sortOptions = false,
        description = {"Print the schema of data or of a schema file.", ""},
        footer = {
            "",
            "Examples:",
            "  avroflow schema orders.avro > orders.avsc",
            "  avroflow schema orders.avsc --as tree",
            "  avroflow schema orders.avro --as ddl --dialect postgresql"
        })
public final class SchemaCommand extends SourceCommand {
    enum Form {
        AVSC,
        TREE,
        PATHS,
        DDL
    }

    @CommandLine.Parameters(paramLabel = "SOURCE", arity = "1..*", hidden = true)
    List<String> sources = List.of();

    @CommandLine.Option(
            names = "--as",
            paramLabel = "FORM",
            order = 0,
            description = "avsc (the default), tree, paths, or ddl: the tables that copy would create.")
    String form = "avsc";

    @CommandLine.Option(
            names = "--dialect",
            paramLabel = "NAME",
            order = 1,
            description = "The database that ddl is for. Default: sqlite.")
    String dialect = "sqlite";

    @Override
    public int run(Console console) throws IOException {
        Form chosen = Setting.of(form, "--as").choice(Form.class);
        try (RunContext context = new RunContext(console.settings())) {
            if (sources.stream().allMatch(SchemaLoader::isSchemaFile)) {
                Schema schema = context.schema(Setting.of(sources, "schema"));
                console.print(render(chosen, Schemas.asRows(schema), FileNames.stem(sources.get(0)), context));
            } else {
                try (Source source = Connectors.read(flags().source(sources), context)) {
                    console.print(render(chosen, source.settled().schema(), source.name(), context));
                }
            }
        }
        return 0;
    }

    private String render(Form chosen, Schema rows, String name, Context context) throws IOException {
        return switch (chosen) {
            case AVSC -> SchemaText.pretty(Schemas.asTopLevel(rows)) + "\n";
            case TREE -> TerminalText.printableLines(SchemaOutline.tree(rows));
            case PATHS -> TerminalText.printableLines(SchemaOutline.paths(rows));
            case DDL -> {
                // A URL with nothing after the dialect stands for an empty database of that kind.
                Endpoint empty = Endpoint.of("jdbc:" + dialect.toLowerCase(Locale.ROOT) + ":");
                yield Connectors.of(empty).definitions(empty, rows, name, context).stream()
                        .map(statement -> statement + ";\n")
                        .collect(Collectors.joining("\n"));
            }
        };
    }
}
