package dev.avroflow.cli.command;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A command that takes the flags of sources. */
public abstract class SourceCommand extends Command {
    private @Nullable EndpointFlags flags;

    @Override
    public CommandLine parser() {
        CommandLine parser = super.parser();
        flags = new EndpointFlags(parser, hasTarget());
        return parser;
    }

    /** Whether it takes the flags of targets too. */
    protected boolean hasTarget() {
        return false;
    }

    protected final EndpointFlags flags() {
        return requireNonNull(flags);
    }
}
