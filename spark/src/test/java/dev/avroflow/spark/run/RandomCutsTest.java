package dev.avroflow.spark.run;

import dev.avroflow.testing.Apache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Untidy and damaged files, cut at many places, through random steps. */
class RandomCutsTest {
    private static final int SEEDS = 25;

    private static final List<String> STEPS = List.of(
            "{require: id % 7 > 0}",
            "{where: id % 5 > 0}",
            "{sort: [text desc]}",
            "{distinct: text}",
            "{aggregate: {by: [text], values: {id: last(id)}}}",
            "{join: {from: side.csv, on: id, type: left, steps: [{require: id <> 3}]}}, {drop: other}");

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void csv(int seed) throws IOException {
        Random random = new Random(seed);
        String end = pick(random, "\n", "\n", "\r\n", "\r");
        int titles = random.nextInt(3) == 0 ? random.nextInt(9) : 0;
        StringBuilder text = new StringBuilder(pick(random, "", "\uFEFF"))
                .append(("A title of some length" + end).repeat(titles))
                .append("id,text");
        for (int id = 0, count = random.nextInt(70); id < count; id++) {
            text.append(end)
                    .append(random.nextInt(12) == 0 ? end : "")
                    .append(id)
                    .append(',')
                    .append(pick(
                            random,
                            "plain" + id % 9,
                            "plain" + id % 9,
                            "5\" é",
                            "",
                            "a,b",
                            "\"a" + end + "1,\"\"b" + end + "\"",
                            "\"" + "long ".repeat(40) + "\""));
        }
        text.append(pick(random, "", end, end, end + end, end + "9,\"open"));
        Files.writeString(folder.resolve("in.csv"), text);
        compare(random, "{location: in.csv, skip-lines: " + titles + "}");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void json(int seed) throws IOException {
        Random random = new Random(seed);
        String end = pick(random, "\n", "\r\n");
        StringBuilder text = new StringBuilder("{\"id\":0,\"text\":\"first\"}");
        for (int id = 1, count = random.nextInt(70); id < count; id++) {
            String record = "{\"id\":" + id + ",\"text\":\"t" + random.nextInt(12) + "\"}";
            text.append(end)
                    .append(
                            random.nextInt(14) > 0
                                    ? record
                                    : pick(random, "", "17", "{\"id\":", record.replace(",", "," + end)));
        }
        String name = pick(random, "in.jsonl", "in.json");
        Files.writeString(folder.resolve(name), text + pick(random, "", end));
        compare(random, name);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void avro(int seed) throws IOException {
        Random random = new Random(seed);
        Schema schema = Apache.schema("""
                {"type": "record", "name": "R", "fields": [{"name": "id", "type": "int"}, {"name": "text", "type": "string"}]}""");
        Path file = Apache.write(
                folder.resolve("in.avro"),
                schema,
                IntStream.range(0, random.nextInt(120))
                        .mapToObj(id -> Apache.record(schema, id, "t" + random.nextInt(30)))
                        .toList(),
                pick(random, "null", "deflate"),
                32 + random.nextInt(200));
        byte[] bytes = Files.readAllBytes(file);
        if (random.nextInt(3) == 0) {
            bytes[bytes.length - 1 - random.nextInt(bytes.length / 2)] ^= (byte) 0x81;
            Files.write(file, bytes);
        }
        compare(random, "in.avro");
    }

    private void compare(Random random, String from) throws IOException {
        Files.writeString(
                folder.resolve("side.csv"),
                "id,other\n"
                        + IntStream.range(0, 40)
                                .mapToObj(i -> i % 30 + ",o" + i + "\n")
                                .collect(Collectors.joining()));
        String steps = random.ints(random.nextInt(4), 0, STEPS.size())
                .mapToObj(STEPS::get)
                .collect(Collectors.joining(", "));
        // Without rejects, which of a batch's faults ends the run depends on the steps that find them.
        String strict = steps.contains("require") ? "rejects: out/rejects.avro\nmax_rejects: 0" : "";
        Both both = new Both(folder).taskSize(40 + random.nextInt(400)).on(OnThisThread::new);
        both.compare(both.pipeline("from: " + from + "\nsteps: [" + steps + "]\nto: out/rows.avro\n"
                + pick(
                        random,
                        strict,
                        "rejects: out/rejects.avro",
                        "rejects: out/rejects.avro",
                        "rejects: out/rejects.avro\nmax_rejects: 9")));
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
