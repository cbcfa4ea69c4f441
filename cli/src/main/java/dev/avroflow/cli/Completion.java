package dev.avroflow.cli;

import dev.avroflow.cli.tools.Tool;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The script that completes commands and flags in bash and zsh. */
final class Completion {
    private Completion() {}

    static String script(Map<String, CommandLine> commands, Map<String, Tool> tools) {
        CommandLine avroflow = new CommandLine(CommandSpec.create().name("avroflow"));
        commands.forEach(avroflow::addSubcommand);
        tools.forEach((name, tool) -> {
            CommandSpec command = CommandSpec.create();
            tool.flags()
                    .forEach(flag -> command.addOption(OptionSpec.builder(flag).build()));
            avroflow.addSubcommand(name, command);
        });
        return AutoComplete.bash("avroflow", avroflow);
    }
}
