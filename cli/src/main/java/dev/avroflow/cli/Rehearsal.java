package dev.avroflow.cli;

import dev.avroflow.cli.console.Console;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** Runs the common commands once, so that the launcher can archive the classes that they load. */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes a sample Avro file, and an empty folder to write in. */
    public static void main(String[] args) {
        String sample = args[0];
        Console quiet = new Console(
                InputStream.nullInputStream(), OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), 0, 0);
        for (String name : List.of("a.jsonl", "a.csv", "a.avro", "a.db")) {
            String file = Path.of(args[1], name).toString();
            Main.run(new String[] {"copy", sample, file}, quiet);
            Main.run(new String[] {"copy", file, "-"}, quiet);
        }
        String condition =
                "status <> 'NEW' and placed_at >= '2020-01-01' and customer.name not like 'x%' or id in (1, 2)";
        String fields = "customer.*, index(items[*]), items[*].price * items[*].quantity, upper(coalesce(note, ''))";
        Main.run(new String[] {"copy", sample, "-", "--where", condition, "--select", fields}, quiet);
        for (String command : List.of("show", "schema", "check", "tojson", "count", "getschema", "getmeta")) {
            Main.run(new String[] {command, sample}, quiet);
        }
        String tagged = Path.of(args[1], "a.avro-json").toString();
        Main.run(new String[] {"copy", sample, tagged}, quiet);
        Main.run(new String[] {"fromjson", "--schema-file", sample.replaceFirst("avro$", "avsc"), tagged}, quiet);
        Main.run(
                new String[] {
                    "recodec",
                    "--codec",
                    "deflate",
                    sample,
                    Path.of(args[1], "b.avro").toString()
                },
                quiet);
    }
}
