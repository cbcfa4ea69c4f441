package dev.avroflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.AvroflowException;
import dev.avroflow.testing.Apache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyedPipelineTest {
    @TempDir
    Path folder;

    private Pipeline sales() throws IOException {
        return csv("sales.csv", "shop,n\nb,2\na,1\nb,2\nc,5\n");
    }

    private Pipeline csv(String name, String text) throws IOException {
        return Pipeline.from(Files.writeString(folder.resolve(name), text));
    }

    private static List<String> rows(Pipeline pipeline) {
        List<String> rows = new ArrayList<>();
        pipeline.toList().forEach(record -> rows.add(record.toMap().toString()));
        return rows;
    }

    @Test
    void aggregatesWithAndWithoutKeysOrValues() throws IOException {
        assertThat(rows(sales().aggregate(List.of("shop"), "count(*) as sales", "sum(n) as n")
                        .sort("n desc", "shop")))
                .containsExactly("{shop=c, sales=1, n=5}", "{shop=b, sales=2, n=4}", "{shop=a, sales=1, n=1}");
        assertThat(rows(sales().aggregate(List.of(), "max(n) as most"))).containsExactly("{most=5}");
        assertThat(rows(sales().aggregate(List.of("shop"))))
                .containsExactlyInAnyOrder("{shop=a}", "{shop=b}", "{shop=c}");
    }

    @Test
    void keepsDistinctRowsOrKeys() throws IOException {
        assertThat(rows(sales().distinct())).containsExactly("{shop=b, n=2}", "{shop=a, n=1}", "{shop=c, n=5}");
        assertThat(rows(sales().distinct("n > 1"))).containsExactly("{shop=b, n=2}", "{shop=a, n=1}");
    }

    @Test
    void joinsASideWithItsOwnOptionsStepsAndParameters() throws IOException {
        Pipeline shops = csv("shops.txt", "shop,town\na,Ayr\nc,Cork\n").option("format", "csv");

        assertThat(rows(sales().join(shops, "shop = shop")))
                .containsExactly("{shop=a, n=1, town=Ayr}", "{shop=c, n=5, town=Cork}");
        assertThat(rows(sales().distinct().leftJoin(shops.where("town = :town").parameter("town", "Ayr"), "shop")))
                .containsExactly("{shop=b, n=2, town=null}", "{shop=a, n=1, town=Ayr}", "{shop=c, n=5, town=null}");
        assertThatThrownBy(() -> sales().parameter("town", "Cork").join(shops.parameter("town", "Ayr"), "shop"))
                .hasMessageContaining(":town");
    }

    @Test
    void nestsWithEmptyMaps() throws IOException {
        Schema shop = Apache.row("name: 'string'", "sales: {'type':'array','items':'long'}");

        assertThat(rows(sales().nest(
                                shop,
                                Map.of("$", "shop", "sales[*]", "n"),
                                Map.of(),
                                Map.of("name", "shop", "sales[*]", "n"))))
                .containsExactly("{name=a, sales=[1]}", "{name=b, sales=[2]}", "{name=c, sales=[5]}");
        assertThat(rows(sales().limit(1)
                        .nest(Apache.row("name: 'string'"), Map.of(), Map.of(), Map.of("name", "shop"))))
                .containsExactly("{name=b}");
    }

    @Test
    void loadsAPipelineFileWithParameters() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "n\n1\n5\n");
        Path file = Files.writeString(
                folder.resolve("p.yaml"),
                "parameters: {least: 0}\nfrom: in.csv\nsteps:\n  - where: n > :least\nto: out.csv\n");

        assertThat(Pipeline.load(file, Map.of("least", 2)).run().written()).isEqualTo(1);
        assertThat(folder.resolve("out.csv")).hasContent("n\n5\n");
        assertThat(Pipeline.load(file, Map.of()).option("mode", "replace").run().written())
                .isEqualTo(2);
    }

    @Test
    void countsTheElementsThatWereReadWhateverIsSelected() throws IOException {
        Report report = csv("in.csv", "a,b,c\n1,2,3\n4,5,6\n")
                .select("a")
                .countingElements()
                .to(new MemoryWriter())
                .run();

        assertThat(report.elements()).hasValue(14);
    }

    @Test
    void endsEachWriterOnceHoweverEarlyTheRunFails() throws IOException {
        List<String> calls = new ArrayList<>();
        DataWriter writer = new DataWriter() {
            @Override
            public void write(Record record) {}

            @Override
            public void abort() {
                calls.add("abort");
            }

            @Override
            public void close() {
                calls.add("close");
            }
        };

        sales().where("n > 9").to(writer).run();
        sales().rejects(writer).to(new MemoryWriter()).run();
        assertThat(calls).containsExactly("close", "close");
        for (Pipeline failing : List.of(
                Pipeline.from(folder.resolve("absent.csv")), sales().select("x"), sales().require("n < 0", "no"))) {
            calls.clear();
            assertThatThrownBy(() -> failing.to(writer).run()).isInstanceOf(AvroflowException.class);
            assertThat(calls).containsExactly("abort");
        }
    }
}
