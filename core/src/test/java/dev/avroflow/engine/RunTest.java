package dev.avroflow.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.avroflow.config.Endpoint;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.report.Statistics;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
    private static final Schema LOOSE = Apache.row("id: 'int'", "n: ['null', 'int']");
    private static final Schema STRICT = Apache.row("id: 'int'", "n: 'int'");

    @TempDir
    Path folder;

    private Endpoint source;
    private Path out;
    private Path bad;

    /** Every 10,000th of 200,000 records does not fit. */
    @BeforeEach
    void writeInput() throws IOException {
        List<GenericRecord> records = IntStream.rangeClosed(1, 200_000)
                .mapToObj(id -> Apache.record(LOOSE, id, id % 10_000 == 0 ? null : id * 999))
                .toList();
        source = Runs.at(Apache.write(folder.resolve("in.avro"), LOOSE, records), "schema", STRICT);
        out = folder.resolve("out.csv");
        bad = folder.resolve("bad.jsonl");
    }

    @Test
    void givesTheSameBytesOnAnyNumberOfThreads() throws IOException {
        Set<String> outputs = new HashSet<>();
        for (int threads : new int[] {1, 2, 9}) {
            PipelineSpec spec = Runs.from(source)
                    .withTarget(Runs.at(out, "mode", "replace"))
                    .withRejects(Runs.at(bad), 20);
            new Run(spec, RunSettings.defaults().withThreads(threads)).execute();
            outputs.add(Files.readString(out) + Files.readString(bad));
        }
        assertThat(outputs).hasSize(1);
        assertThat(Files.readAllLines(out).stream()
                        .skip(1)
                        .map(line -> Integer.valueOf(line.split(",", -1)[0]))
                        .toList())
                .isSorted()
                .hasSize(199_980);
    }

    @Test
    void failsAtTheFirstRefusedRecord() {
        assertThatThrownBy(() -> Runs.copy(source, out))
                .hasMessageContaining("in.avro, record 10000, field n: the value is null");
        assertThat(out).doesNotExist();
    }

    @Test
    void handsRejectsBackAsTheyCameIn() throws IOException {
        Statistics report = Runs.copy(source, out, bad);

        assertThat(List.of(report.read(), report.written(), report.rejected()))
                .containsExactly(200_000L, 199_980L, 20L);
        JsonNode second = new ObjectMapper().readTree(Files.readAllLines(bad).get(1));
        assertThat(Stream.of("source", "position", "step", "field", "record")
                        .map(key -> second.get(key).asText()))
                .containsExactly(source.location(), "20000", "read", "n", "{\"id\":20000,\"n\":null}");
    }

    @Test
    void commitsNothingBeyondTheMostRejects() {
        assertThatThrownBy(() ->
                        Runs.run(Runs.from(source).withTarget(Runs.at(out)).withRejects(Runs.at(bad), 19)))
                .hasMessageStartingWith("More than 19 records were refused");
        assertThat(folder.toFile().list()).containsExactly("in.avro");
    }

    @Test
    void neverLetsTheRejectsReplaceTheSource() throws IOException {
        assertThatThrownBy(() -> Runs.copy(source, Runs.at(out, "mode", "replace"), source.location()))
                .hasMessageContaining("would overwrite the source");
        assertThat(Apache.read(Path.of(source.location()))).hasSize(200_000);
    }

    @Test
    void ignoresRefusalsBeyondALimit() {
        assertThat(Runs.lines(Runs.from(source).withStep(Runs.step("limit", 9_999))))
                .hasSize(9_999);
        assertThatThrownBy(() -> Runs.lines(Runs.from(source).withStep(Runs.step("limit", 10_000))))
                .hasMessageContaining("record 10000");

        Statistics report = Runs.run(Runs.from(source)
                .withStep(Runs.step("limit", 19_990))
                .withTarget(Runs.at(out))
                .withRejects(Runs.at(bad), 9));
        assertThat(report.rejected()).isEqualTo(1);
        assertThat(report.read())
                .isEqualTo(report.written() + report.rejected() + report.filtered())
                .isLessThan(200_000);
    }

    @Test
    void commitsNoTargetIfAnotherFails() {
        Schema times = Apache.row(
                "id: {'type': 'int', 'logicalType': 'time-millis'}",
                "n: ['null', {'type': 'int', 'logicalType': 'time-millis'}]");
        PipelineSpec spec = Runs.from(Runs.at(source, "schema", times))
                .withTarget(Runs.at(folder.resolve("raw.avro")))
                .withTarget(Runs.at(out));

        assertThatThrownBy(() -> Runs.run(spec)).hasMessageContaining("is not a time of day");
        assertThat(folder.toFile().list()).containsExactly("in.avro");
    }

    @Test
    void countsEachRecordFieldAndValue() throws IOException {
        Schema schema = Apache.row("a: 'int'", "b: 'string'", "c: 'boolean'");
        Path two = Apache.write(folder.resolve("two.avro"), schema, RandomData.of(schema, 2, 1));

        Statistics report = new Run(
                        Runs.from(two).withTarget(Runs.at(out)),
                        RunSettings.defaults().withElementCount(true))
                .execute();

        assertThat(report.elements()).hasValue(14);
    }

    @Test
    void cleansUpWhenCancelled() {
        AtomicReference<Run> run = new AtomicReference<>();
        PipelineSpec spec = Runs.from(source.location()).withTarget(Runs.at(out));
        run.set(new Run(
                spec, RunSettings.defaults().withProgress(progress -> run.get().cancel())));

        assertThatThrownBy(() -> run.get().execute()).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(folder.toFile().list()).containsExactly("in.avro");
    }
}
