package dev.avroflow.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.cli.Main;
import dev.avroflow.cli.console.Console;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Base64;

/**
 * A Spark application that runs each line of its input as a command of the jar, all on one context. The words of a line
 * have tabs between them, and the answer is a line with the exit code and the messages.
 */
public final class CommandLoop {
    static final String ANSWER = "answer ";

    private CommandLoop() {}

    public static void main(String[] args) throws Exception {
        Class.forName("org.apache.spark.SparkContext").getMethod("getOrCreate").invoke(null);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            int exit = Main.run(
                    (line + "\t--spark\t" + System.getProperty("spark.master")).split("\t", -1),
                    new Console(InputStream.nullInputStream(), messages, messages, 0, 0));
            System.out.println(ANSWER + exit + " " + Base64.getEncoder().encodeToString(messages.toByteArray()));
        }
        System.exit(0);
    }
}
