package dev.avroflow.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands schema, diff and check --profile. */
class SchemaCommandsTest {
    private static final Path ORDER_SCHEMA = Project.ROOT.resolve("examples/orders.avsc");

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    private static Schema schema(Object... args) {
        return new Schema.Parser()
                .parse(Cli.run(Stream.concat(Stream.of("schema"), Stream.of(args))
                                .toArray())
                        .ok()
                        .out());
    }

    @Test
    void idlIsASchemaAnywhere() throws IOException {
        write("money.avdl", "namespace shop; record Money { decimal(9,2) amount; }");
        Path idl = write(
                "order.avdl",
                "namespace shop; schema Order; import idl 'money.avdl'; record Order { long id; Money? fee = null; }");
        assertThat(schema(idl).getFullName()).isEqualTo("shop.Order");
        assertThat(schema(folder)).isEqualTo(schema(idl.toUri()));
        assertThat(schema(idl + "#Money").getFullName()).isEqualTo("shop.Money");
        assertThat(Cli.run("copy", Project.ORDERS, "-", "--schema", idl).ok().out())
                .startsWith("{\"id\":1001,\"fee\":null}\n");
        Cli undefined = Cli.run("schema", write("bad.avdl", "protocol P { record A { Missing m; } }"));
        assertThat(undefined.exit()).isEqualTo(2);
        assertThat(undefined.err()).contains("bad.avdl", "Missing");
    }

    @Test
    void anyPlaceIsASchemaOfItsOwn() {
        Schema order = schema(ORDER_SCHEMA);
        assertThat(schema(Project.ORDERS, "--at", "items[*]"))
                .isEqualTo(order.getField("items").schema().getElementType());
        assertThat(schema(ORDER_SCHEMA, "--at", "$.customer.email")).isEqualTo(Apache.schema("['null', 'string']"));
        assertThat(schema("{\"type\": \"array\", \"items\": \"int\"}", "--at", "[*]"))
                .isEqualTo(Apache.schema("'int'"));
        Cli astray = Cli.run("schema", ORDER_SCHEMA, "--at", "customer.mail");
        assertThat(astray.exit()).isEqualTo(2);
        assertThat(astray.err()).contains("Did you mean 'email'?");
    }

    @Test
    void diffFailsOnlyWhatIsRequired() throws IOException {
        Path wider =
                write("v2.avsc", Files.readString(ORDER_SCHEMA).replace("\"type\": \"int\"", "\"type\": \"long\""));
        assertThat(Cli.run("diff", Project.ORDERS, ORDER_SCHEMA, "--require", "full")
                        .ok()
                        .out())
                .isEqualTo("No changes.\n");
        assertThat(Cli.run("diff", Project.ORDERS, wider, "--require", "backward")
                        .ok()
                        .out())
                .startsWith("backward  items[*].quantity: type changed from int to long\n");
        Cli failed = Cli.run("diff", ORDER_SCHEMA, wider, "--require", "full", "--json");
        assertThat(failed.exit()).isEqualTo(1);
        assertThat(failed.err()).contains("items[*].quantity");
        assertThat(new ObjectMapper()
                        .readTree(failed.out())
                        .at("/changes/0/compatibility")
                        .asText())
                .isEqualTo("backward");
    }

    @Test
    void aProfileIsATableOrJson() throws IOException {
        assertThat(Cli.run("check", "--profile", Project.ORDERS).ok().out())
                .contains("ok, 6 records", "PAID 50%")
                .containsPattern("items\\[\\*]\\.price +decimal\\(12,2\\) +9 +0 +~5 +-5.00 +39.99 +[▁-█]");
        JsonNode json = new ObjectMapper()
                .readTree(Cli.run("check", "--profile", "--json", Project.ORDERS, Project.ORDERS)
                        .ok()
                        .out());
        assertThat(json.get("records").asLong()).isEqualTo(12);
        assertThat(json.at("/fields/0/max").asText()).isEqualTo("1006");
        assertThat(json.at("/fields/0/histogram/bins/0").toString()).isEqualTo("{\"from\":\"1001\",\"count\":2}");
    }
}
