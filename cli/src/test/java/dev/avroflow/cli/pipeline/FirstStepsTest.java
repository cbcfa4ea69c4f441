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
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands and the pipeline that introduce the product, as a user types them. */
class FirstStepsTest {
    @TempDir
    Path folder;

    /** Words are split at spaces outside quotes, and one that starts with ./ lies in the test's folder. */
    private Cli avroflow(String line) {
        return Cli.run(Pattern.compile("\"([^\"]*)\"|\\S+")
                .matcher(line)
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : word.group())
                .map(word -> word.startsWith("./") ? folder + word.substring(1) : word)
                .toArray());
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    @BeforeEach
    void copyTheOrders() throws IOException {
        Files.copy(Project.ORDERS, folder.resolve("orders.avro"));
    }

    @Test
    void ordersGoToTablesAndBack() throws IOException {
        avroflow("copy ./orders.avro ./shop.db").ok();
        avroflow("copy ./shop.db ./back.avro --table orders").ok();
        avroflow("copy ./shop.db ./out.avro --query \"select * from orders__attributes\" --codec zstandard")
                .ok();

        assertThat(Apache.schemaOf(folder.resolve("back.avro"))).isEqualTo(Apache.schemaOf(Project.ORDERS));
        assertThat(Apache.records(folder.resolve("back.avro"))).isEqualTo(Apache.records(Project.ORDERS));
        assertThat(Apache.read(folder.resolve("out.avro")).get(0).toString()).contains("channel", "web");
    }

    @Test
    void logsAreFilteredAndReshaped() throws IOException {
        Schema log = Apache.row(
                "at: 'long'",
                "level: 'string'",
                "host: {'type': 'record', 'name': 'Host', 'fields': [{'name': 'name', 'type': 'string'}]}");
        Path logs = Files.createDirectory(folder.resolve("logs"));
        Apache.write(
                logs.resolve("1.avro"),
                log,
                List.of(Apache.fromJson(log, "{'at': 1, 'level': 'INFO', 'host': {'name': 'a'}}")));
        Apache.write(
                logs.resolve("2.avro"),
                log,
                List.of(Apache.fromJson(log, "{'at': 2, 'level': 'ERROR', 'host': {'name': 'b'}}")));

        assertThat(avroflow("copy ./logs/*.avro - --where \"level = 'ERROR'\" --select \"at, host.name as host\"")
                        .ok()
                        .out())
                .isEqualTo("{\"at\":2,\"host\":\"b\"}\n");
    }

    @Test
    void badLinesGoToTheRejects() throws IOException {
        write("people.csv", "name,age\nAda,36\nBob,old\n");
        write("person.avsc", Apache.row("name: 'string'", "age: 'int'").toString());

        avroflow("copy ./people.csv ./people.avro --schema ./person.avsc --rejects ./bad.jsonl")
                .ok();

        assertThat(Apache.read(folder.resolve("people.avro")))
                .singleElement()
                .hasToString("{\"name\": \"Ada\", \"age\": 36}");
        assertThat(Files.readString(folder.resolve("bad.jsonl"))).contains("\"position\":3", "Bob,old");
    }

    @Test
    void aFileIsLookedAt() throws IOException {
        write("old.avsc", Apache.row("id: 'int'").toString());
        write("new.avsc", Apache.row("id: 'long'").toString());

        assertThat(avroflow("show ./orders.avro --limit 20").ok().out()).contains("Harbor Café");
        assertThat(avroflow("schema ./orders.avro --as avsc").ok().out()).contains("\"Order\"");
        assertThat(avroflow("schema ./orders.avro --as tree").ok().out()).contains("└─ price");
        assertThat(avroflow("schema ./orders.avro --as paths").ok().out()).contains("items[*].price");
        assertThat(avroflow("schema ./orders.avro --as ddl").ok().out()).contains("orders__items");
        assertThat(avroflow("diff ./old.avsc ./new.avsc").out()).contains("id", "int", "long");
        assertThat(avroflow("check ./orders.avro").ok().out()).contains("6 records");
        assertThat(avroflow("tojson --pretty ./orders.avro").ok().out()).contains("MUG-01");
    }

    @Test
    void oneReadFeedsATableAndTotals() throws IOException {
        Files.copy(
                Project.ORDERS,
                Files.createDirectories(folder.resolve("lake/orders/2026-12-02"))
                        .resolve("part.avro"));
        write("pipeline.yaml", """
                parameters: {day: 2026-12-01}
                from: lake/orders/${day}/                 # or a map: location, format, schema, table, query, ...
                steps:
                  - where: status <> 'NEW' and placed_at >= :day
                  - require: {check: customer.email is not null, message: no e-mail address}
                to:                                       # one target or several, each with steps of its own
                  - location: warehouse.db
                    table: order_lines
                    mode: append
                    steps:
                      - select:
                          order_id: id
                          position: index(items[*])
                          sku: items[*].sku
                          amount: items[*].price * items[*].quantity
                  - location: totals.avro
                    steps:
                      - aggregate:
                          by: [customer.country]
                          values:
                            orders: count(*)
                rejects: rejects.jsonl
                """);

        assertThat(avroflow("run ./pipeline.yaml --set day=2026-12-02 --preview")
                        .ok()
                        .out())
                .contains("== 4 aggregate: 2 rows");
        avroflow("run ./pipeline.yaml --set day=2026-12-02").ok();

        assertThat(Runs.lines(Runs.at(folder.resolve("warehouse.db"), "table", "order_lines")))
                .startsWith("{'order_id':1005,'position':0,'sku':'KETTLE','amount':39.99}")
                .hasSize(3);
        assertThat(Runs.lines(folder.resolve("totals.avro")))
                .containsExactly("{'country':'DE','orders':1}", "{'country':'GB','orders':1}");
        assertThat(Runs.lines(folder.resolve("rejects.jsonl")))
                .singleElement()
                .asString()
                .contains("'position':3", "no e-mail address");
    }
}
