package dev.avroflow.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleProjectsTest {
    @TempDir
    Path examples;

    @BeforeEach
    void copyTheExamples() throws IOException {
        Path originals = Project.ROOT.resolve("examples");
        try (Stream<Path> files = Files.walk(originals)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .map(originals::relativize)
                    .toList()) {
                if (!file.toString().contains("/out/")) {
                    Files.createDirectories(examples.resolve(file).getParent());
                    Files.copy(originals.resolve(file), examples.resolve(file));
                }
            }
        }
    }

    /** Twice, since a second run must replace the results of the first. */
    private void run(String pipeline, Object... options) {
        Object[] words = Stream.concat(Stream.of("run", examples.resolve(pipeline)), Stream.of(options))
                .toArray();
        Cli.run(words).ok();
        Cli.run(words).ok();
    }

    private List<String> csv(String location, Object... options) {
        return Runs.text(Runs.at(examples.resolve(location), options), "csv")
                .lines()
                .toList();
    }

    @Test
    void nestedAvroBecomesThreeTables() {
        run("avro-to-tables/pipeline.yaml");

        String database = "avro-to-tables/out/shop.db";
        assertThat(csv(database, "query", "select name, country from customers order by country"))
                .containsExactly(
                        "name,country", "São Bento Bakery,BR", "Harbor Café,DE", "Juniper Books,GB", "東京 Tea House,JP");
        assertThat(csv(database, "table", "orders"))
                .hasSize(7)
                .startsWith(
                        "order_id,customer_id,placed_at,status,channel",
                        "1001,21636369-8b52-4b4a-97b7-50923ceb3ffd,2026-12-01T09:00:00Z,PAID,web");
        assertThat(csv(database, "table", "order_lines"))
                .startsWith(
                        "order_id,line,sku,quantity,amount",
                        "1001,1,MUG-01,2,25.00",
                        "1001,2,TEA-GREEN,1,4.80",
                        "1002,1,KETTLE,1,39.99",
                        "1003,1,TEA-GREEN,12,57.60",
                        "1003,2,FILTER-100,3,9.45",
                        "1003,3,VOUCHER,1,-5.00",
                        "1005,1,KETTLE,1,39.99");
    }

    @Test
    void joinedTablesBecomeNestedAvro() throws IOException {
        run("tables-to-avro/pipeline.yaml");

        Schema schema = new Schema.Parser()
                .parse(examples.resolve("tables-to-avro/order.avsc").toFile());
        Path orders = examples.resolve("tables-to-avro/out/orders.avro");
        assertThat(Apache.schemaOf(orders)).isEqualTo(schema);
        assertThat(Apache.read(orders))
                .containsExactly(
                        Apache.fromJson(
                                schema,
                                "{'id': 1, 'items': [{'sku': 'MUG-01'}, {'sku': 'TEA-GREEN'}], 'attributes': {'channel': 'web', 'gift': 'yes'}, 'payment': {'shop.Card': {'last4': '4242'}}}"),
                        Apache.fromJson(
                                schema,
                                "{'id': 2, 'items': [{'sku': 'KETTLE'}], 'attributes': {}, 'payment': {'shop.Transfer': {'iban': 'DE02120300000000202051'}}}"),
                        Apache.fromJson(
                                schema,
                                "{'id': 3, 'items': [], 'attributes': {'channel': 'phone'}, 'payment': {'shop.Card': {'last4': '0005'}}}"));
    }

    @Test
    void messagesAreDecodedCleanedAndSummedUp() {
        run("decode-and-clean/pipeline.yaml");

        assertThat(examples.resolve("decode-and-clean/out/stations.csv"))
                .hasContent("station,readings,lowest,highest\nLIMA,2,20.4,22.1\nOSLO,2,-3.5,-1.2\n");
        assertThat(Runs.lines(examples.resolve("decode-and-clean/out/rejects.jsonl")))
                .satisfiesExactly(
                        reject -> assertThat(reject)
                                .contains("'position':5,'step':'5 require'", "no weather is like that"),
                        reject -> assertThat(reject)
                                .contains("'position':6,'step':'2 decode'", "not a datum of the schema"),
                        reject -> assertThat(reject).contains("'position':7,'step':'2 decode'", "is none of the step"));
    }

    @Test
    void oneTemplateServesTwoLayouts() {
        run("two-layouts/template.yaml", "--parameters", examples.resolve("two-layouts/north.yaml"));
        run(
                "two-layouts/template.yaml",
                "--parameters",
                examples.resolve("two-layouts/south.yaml"),
                "--set",
                "least_price=10");

        assertThat(csv("two-layouts/out"))
                .containsExactly(
                        "sku,price,supplier", "MUG-01,12.50,north", "TEA-GREEN,4.80,north", "KETTLE,39.99,south");
    }
}
