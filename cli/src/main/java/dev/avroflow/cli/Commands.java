package dev.avroflow.cli;

import static java.util.Objects.requireNonNull;

import dev.avroflow.cli.command.CheckCommand;
import dev.avroflow.cli.command.Command;
import dev.avroflow.cli.command.CopyCommand;
import dev.avroflow.cli.command.RunCommand;
import dev.avroflow.cli.command.SchemaCommand;
import dev.avroflow.cli.command.ShowCommand;
import dev.avroflow.cli.console.Console;
import dev.avroflow.error.Suggestions;
import dev.avroflow.error.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The table of commands. Only the one that is asked for is loaded, which keeps the start quick. */
final class Commands {
    private static final String INTRODUCTION = """
            avroflow moves data between Avro and databases, CSV, JSON and Parquet:
            exact or refused, and all or nothing.

            Usage: avroflow COMMAND [OPTIONS]
            """;

    private static final String EXAMPLES = """

            Examples:
              avroflow copy orders.avro shop.db
              avroflow copy orders.avro postgresql://localhost/shop --mode replace
              avroflow show orders.avro --limit 5
              avroflow schema orders.avro --as tree

            'avroflow COMMAND --help' describes a command; --debug adds stack traces.
            Exit codes: 0 done, 1 bad data or I/O, 2 bad usage.
            """;

    private static final List<String> MAIN = List.of("copy", "show", "schema", "check", "run");

    private Commands() {}

    private static @Nullable Command create(String name) {
        return switch (name) {
            case "copy" -> new CopyCommand();
            case "run" -> new RunCommand();
            case "show" -> new ShowCommand();
            case "schema" -> new SchemaCommand();
            case "check" -> new CheckCommand();
            default -> null;
        };
    }

    static int run(List<String> words, Console console) throws IOException {
        if (words.isEmpty()) {
            overview().lines().forEach(console::tell);
            throw new UsageException("a command is missing.");
        }
        String name = words.get(0);
        List<String> arguments = words.subList(1, words.size());
        if (List.of("help", "--help", "-h").contains(name)) {
            if (!arguments.isEmpty()) {
                return run(List.of(arguments.get(0), "--help"), console);
            }
            console.print(overview());
            return 0;
        }
        if (List.of("version", "--version", "-V").contains(name)) {
            console.print("avroflow " + Commands.class.getPackage().getImplementationVersion() + "\n");
            return 0;
        }
        Command command = create(name);
        if (command == null) {
            throw new UsageException("'" + name + "' is not a command. " + Suggestions.didYouMean(name, MAIN));
        }
        CommandLine parser = command.parser();
        if (parser.parseArgs(arguments.toArray(String[]::new)).isUsageHelpRequested()) {
            console.print(parser.getUsageMessage(CommandLine.Help.Ansi.OFF));
            return 0;
        }
        return command.run(console);
    }

    private static String overview() {
        return INTRODUCTION + section("Commands", MAIN) + EXAMPLES;
    }

    private static String section(String title, List<String> names) {
        StringBuilder text = new StringBuilder("\n" + title + ":\n");
        for (String name : names) {
            CommandLine.Command about =
                    requireNonNull(create(name)).getClass().getAnnotation(CommandLine.Command.class);
            text.append(String.format(Locale.ROOT, "  %-13s%s\n", name, about.description()[0]));
        }
        return text.toString();
    }
}
