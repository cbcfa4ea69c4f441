package dev.avroflow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.console.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** The outcome of a command line that ran in this JVM. */
@SuppressWarnings("ArrayRecordComponent") // Outcomes are never compared whole.
public record Cli(int exit, byte[] bytes, String err) {
    /** Arguments may be paths or anything else with a {@code toString}. */
    public static Cli run(Object... args) {
        return pipe(new byte[0], args);
    }

    /** Runs with bytes on standard input. */
    public static Cli pipe(byte[] input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new),
                new Console(new ByteArrayInputStream(input), out, err, 0, 0));
        return new Cli(exit, out.toByteArray(), err.toString(UTF_8));
    }

    /** Standard output as text. */
    public String out() {
        return new String(bytes, UTF_8);
    }

    /** Asserts that the command succeeded. */
    public Cli ok() {
        assertThat(exit).as(err).isZero();
        return this;
    }
}
