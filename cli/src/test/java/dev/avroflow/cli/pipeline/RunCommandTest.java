package dev.avroflow.cli.pipeline;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.avroflow.cli.Cli;
import dev.avroflow.config.Option;
import dev.avroflow.engine.Connectors;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    @TempDir
    Path folder;

    private Path pipeline(String yaml) throws IOException {
        return Files.writeString(folder.resolve("p.yaml"), yaml.replace("ORDERS", Project.ORDERS.toString()));
    }

    @Test
    void aMistakeInAStepGivesItsPlaceAndTouchesNoTarget() throws IOException {
        Path file = pipeline(
                "from: ORDERS\nto:\n  - a.db\n  - location: b.avro\n    steps:\n      - where: staus = 'PAID'\n");
        Cli run = Cli.run("run", file);
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains(file + ":6:", "Did you mean 'status'?");
        assertThat(folder.toFile().list()).containsExactly("p.yaml");
    }

    @Test
    void aMistakeInTheLastTargetsOptionsCreatesNoDatabase() throws IOException {
        Cli run = Cli.run("run", pipeline("from: ORDERS\nto:\n  - a.db\n  - location: b.db\n    tabel: t\n"));
        assertThat(run.err()).contains(":5:12", "Did you mean 'table'?");
        assertThat(folder.toFile().list()).containsExactly("p.yaml");
    }

    @Test
    void twoTargetsCannotShareATable() throws IOException {
        Cli run = Cli.run("run", pipeline("from: ORDERS\nto: [a.db, {location: ./a.db, table: orders}]"));
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains("are the table orders");
    }

    @Test
    void rejectsAndTheReportNameTheStep() throws IOException {
        Path file = pipeline(
                "from: ORDERS\nsteps:\n- where: status <> 'NEW'\n- require: customer.email is not null\nto: a.avro\nrejects: bad.jsonl");
        JsonNode report = new ObjectMapper()
                .readTree(Cli.run("run", file, "--report", "-").ok().out());
        assertThat(report.at("/steps/1")).hasToString("{\"name\":\"2 require\",\"in\":5,\"out\":4,\"rejected\":1}");
        assertThat(Files.readString(folder.resolve("bad.jsonl"))).contains("\"position\":3,\"step\":\"2 require\"");
    }

    @Test
    void aParameterIsAValueInAQuery() throws IOException {
        Cli.run("copy", Project.ORDERS, folder.resolve("shop.db")).ok();
        Path file =
                pipeline("from:\n  location: shop.db\n  query: select id from orders where status = :status\nto: '-'");
        assertThat(Cli.run("run", file, "--set", "status=NEW").ok().out()).isEqualTo("{\"id\":1004}\n");
        assertThat(Cli.run("run", file, "--set", "status=x' or 1=1 --").ok().out())
                .isEmpty();
    }

    @Test
    void noOptionThatHoldsSqlTakesSplicedText() throws IOException {
        List<Option> sql = Connectors.all().stream()
                .flatMap(
                        connector -> Stream.concat(connector.readOptions().stream(), connector.writeOptions().stream()))
                .filter(option -> option.label().equals("SQL"))
                .toList();
        assertThat(sql).isNotEmpty();
        for (Option option : sql) {
            Path file = pipeline("from:\n  location: a.db\n  " + option.name() + ": select ${x}\nto: b.avro");
            assertThat(Cli.run("run", file, "--set", "x=1").err()).contains("Write :x");
        }
    }

    @Test
    void theEnvironmentStaysOutOfMessagesAndPreviews() throws IOException {
        String value = requireNonNull(System.getenv("PATH"));
        assumeTrue(value.length() >= 8);
        Cli failed = Cli.run("run", pipeline("from: ORDERS\nto:\n  location: a.avro\n  codec: ${env.PATH}"));
        Cli preview = Cli.run(
                        "run",
                        pipeline(
                                "parameters:\n  p: ${env.PATH}\nfrom: ORDERS\nsteps:\n- select:\n    p: :p\nto: a.avro"),
                        "--preview")
                .ok();
        assertThat(List.of(failed.err(), preview.out()))
                .allSatisfy(text -> assertThat(text).contains("${env.PATH}").doesNotContain(value.substring(0, 8)));
    }

    @Test
    void aPreviewShowsEachStepAndTheDdlAndWritesNothing() throws IOException {
        Path file = pipeline("""
                from: ORDERS
                steps:
                  - require: {check: customer.email is not null, message: no e-mail address}
                to:
                  - location: new/shop.db
                    table: lines
                    steps:
                      - select: id, items[*].sku
                  - parts/
                rejects: bad.db
                """);

        String out =
                Cli.run("run", "--preview", "2", file, "--sample", "4").ok().out();

        assertThat(out)
                .containsSubsequence(
                        ": the first 4 rows",
                        "├─ id: long",
                        "1001",
                        "1002",
                        "== 1 require: 3 rows, 1 rejected",
                        "orders.avro at 3",
                        "no e-mail address",
                        "== 2 select: 3 rows",
                        "└─ sku: string",
                        "1001  MUG-01",
                        "1001  TEA-GREEN",
                        "== to new/shop.db, table lines: 3 rows",
                        "lines",
                        "sku",
                        "== to parts/: 3 rows",
                        "== rejects to bad.db: 1 row",
                        "orders_rejects",
                        "Nothing was written.");
        assertThat(out).containsIgnoringCase("create table").doesNotContain("1002  KETTLE", "1004");
        assertThat(Cli.run("run", "--preview", file).ok().out()).contains("1005");
        assertThat(folder.toFile().list()).containsExactly("p.yaml");
    }
}
