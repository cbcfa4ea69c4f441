package dev.avroflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.Pipeline;
import dev.avroflow.Record;
import dev.avroflow.RecordList;
import dev.avroflow.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedClassesTest {
    @TempDir
    Path folder;

    @Test
    void convertsRecordsToGeneratedClassesAndBack() throws Exception {
        Cli.run("compile", "schema", Project.ROOT.resolve("examples/orders.avsc"), folder)
                .ok();
        try (Stream<Path> files = Files.walk(folder)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", System.getProperty("java.class.path")),
                            files.map(Path::toString).filter(name -> name.endsWith(".java")))
                    .toArray(String[]::new);
            assertThat(javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }
        try (var loader = new java.net.URLClassLoader(
                new java.net.URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> generated = loader.loadClass("shop.Order");
            RecordList orders = Pipeline.from(Project.ORDERS).toList();

            assertThat(orders).hasSize(6);
            for (Record order : orders) {
                Object converted = order.as(generated);
                assertThat(generated.getMethod("getId").invoke(converted)).isEqualTo(order.getField("id"));
                assertThat(Record.from(converted)).isEqualTo(order);
            }
        }
    }
}
