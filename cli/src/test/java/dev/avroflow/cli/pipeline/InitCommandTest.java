package dev.avroflow.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InitCommandTest {
    @TempDir
    Path folder;

    private void run(String pipeline) throws IOException {
        Cli.run("run", Files.writeString(folder.resolve("p.yaml"), pipeline)).ok();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void thePipelineCopiesAndEachNestedLineWorks(int seed) throws IOException {
        Schema schema = RandomSchemas.record(seed);
        List<Object> values = RandomData.ordinary(schema, 10, seed);
        Path in = Apache.write(folder.resolve("it's ${in} #1.avro"), schema, values);
        Path out = folder.resolve("out.avro");

        String pipeline = Cli.run("init", in, out, "--mode", "replace", "--meta", "a=b: c", "--meta", "d=\n")
                .ok()
                .out();

        run(pipeline);
        assertThat(Apache.records(out)).isEqualTo(Apache.comparable(schema, values));
        assertThat(Apache.schemaOf(out)).isEqualTo(schema);
        for (String line : pipeline.lines()
                .filter(text -> text.matches(" +# \\w+: .* # .*"))
                .limit(4)
                .toList()) {
            run(pipeline.replace(line, line.replaceFirst("# ", "")));
            assertThat(Apache.schemaOf(out).getFields())
                    .hasSize(schema.getFields().size() + 1);
        }
    }

    @Test
    void keywordsAndOddColumnNamesSurvive() throws IOException {
        String csv = "null,case,not,True,Unit price,2nd,fields\n1,2,3,4,5,6,7\n";
        run(Cli.run("init", Files.writeString(folder.resolve("in.csv"), csv), folder.resolve("out.csv"))
                .ok()
                .out());
        assertThat(folder.resolve("out.csv")).hasContent(csv);
    }

    @Test
    void everyPathIsListedWithItsTypeAndNoPasswordIs() {
        String pipeline = Cli.run("init", Project.ORDERS, "postgresql://me:hunter2@localhost/shop", "--table", "t")
                .ok()
                .out();
        assertThat(pipeline.replaceAll(" +", " "))
                .contains(
                        " id: id # long",
                        "# items_price: items[*].price # decimal(12,2)",
                        "location: ${env.TARGET_URL}",
                        "table: t")
                .doesNotContain("hunter2");
    }
}
