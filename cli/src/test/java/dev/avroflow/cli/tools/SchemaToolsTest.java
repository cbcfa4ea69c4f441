package dev.avroflow.cli.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaToolsTest {
    private static final Path ORDER_SCHEMA = Project.ROOT.resolve("examples/orders.avsc");

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-encoding UTF-8",
                "-bigDecimal -string -noSetters -fieldVisibility public -addExtraOptionalGetters",
                "-optionalGetters only_nullable_fields -nullSafeAnnotations -nullSafeAnnotationNullable a.Maybe -nullSafeAnnotationNotNull a.Surely"
            })
    void flagsGiveTheSameSources(String flags) throws IOException {
        Function<String, Object[]> into = name -> Stream.concat(
                        Stream.of(("compile " + flags + " schema").split(" ")),
                        Stream.of(ORDER_SCHEMA, folder.resolve(name)))
                .toArray();
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.ROOT);
        try {
            RealTools.run(into.apply("theirs")).ok();
        } finally {
            Locale.setDefault(before);
        }
        Cli.run(into.apply("ours")).ok();
        assertThat(RealTools.tree(folder.resolve("ours")))
                .hasSize(4)
                .isEqualTo(RealTools.tree(folder.resolve("theirs")));
    }

    @Test
    void generatedClassesCompileAndReadOurFiles() throws Exception {
        Path sources = folder.resolve("src");
        Path file = folder.resolve("ours.avro");
        Cli.run("copy", Project.ORDERS, file).ok();
        Cli.run("compile", "-bigDecimal", "-string", "schema", ORDER_SCHEMA, sources)
                .ok();
        Files.writeString(sources.resolve("Probe.java"), """
                import org.apache.avro.util.ClassSecurityValidator;

                public class Probe implements java.util.function.UnaryOperator<String> {
                    public String apply(String file) {
                        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith("shop.")));
                        var orders = new org.apache.avro.specific.SpecificDatumReader<>(shop.Order.class);
                        try (var reader = new org.apache.avro.file.DataFileReader<>(new java.io.File(file), orders)) {
                            shop.Order order = reader.next();
                            return order.getPlacedAt() + " " + order.getCustomer().getName() + " " + order.getItems().get(0).getPrice();
                        } catch (java.io.IOException e) {
                            throw new IllegalStateException(e);
                        }
                    }
                }
                """);
        assertThat(RealTools.probe(sources, file.toString())).isEqualTo("2026-12-01T09:00:00Z Harbor Café 12.50");
    }

    @Test
    void filesMayUseEachOtherInAnyOrder() throws IOException {
        Path a = write(
                "in/a.avsc", "{'type': 'record', 'name': 'x.A', 'fields': [{'name': 'b', 'type': ['null', 'B']}]}");
        Path b = write(
                "in/b.avsc",
                "{'type': 'record', 'name': 'x.B', 'fields': [{'name': 'a', 'type': {'type': 'array', 'items': 'x.A'}}]}");
        write("in/README.md", "Schemas");
        RealTools.run("compile", "schema", folder.resolve("in"), folder.resolve("theirs"))
                .ok();
        Cli.run("compile", "schema", folder.resolve("in"), folder.resolve("one"))
                .ok();
        Cli.run("compile", "schema", b, a, folder.resolve("two")).ok();
        assertThat(RealTools.tree(folder.resolve("one")))
                .hasSize(2)
                .isEqualTo(RealTools.tree(folder.resolve("two")))
                .isEqualTo(RealTools.tree(folder.resolve("theirs")));
        assertThat(Cli.run("fingerprint", a, b).ok().out().lines()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'protocol': 'P', 'types': [{'type': 'record', 'name': 'R', 'fields': [{'name': 'f', 'type': {'type': 'string', 'java-class': 'int x; String'}}]}], 'messages': {}}",
                "{'protocol': 'P', 'messages': {'m': {'request': [], 'response': {'type': 'map', 'values': 'int', 'java-key-class': 'a b'}}}}",
                "{'protocol': 'P', 'messages': {'m(); void n': {'request': [], 'response': 'int'}}}",
                "{'protocol': 'P', 'namespace': 'a/b', 'messages': {}}",
                "{'protocol': 'P {} class Q', 'messages': {}}"
            })
    void textThatWouldBecomeCodeIsRefused(String protocol) throws IOException {
        Cli refused = Cli.run("compile", "protocol", write("p.avpr", protocol), folder.resolve("out"));
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("not a Java name");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void docsAndDefaultsStayText() throws Exception {
        String awkward = "*/ int x; /* \\\\u002a/ \\\" \\n";
        Path schema = write(
                "r.avsc",
                "{'type': 'record', 'name': 'R', 'doc': '" + awkward
                        + "', 'fields': [{'name': 'f', 'type': 'string', 'doc': '" + awkward + "', 'default': '"
                        + awkward + "'}]}");
        Cli.run("compile", "schema", schema, folder.resolve("src")).ok();
        write(
                "src/Probe.java",
                "public class Probe implements java.util.function.UnaryOperator<String> { public String apply(String s) { return R.getClassSchema().getDoc(); } }");
        assertThat(RealTools.probe(folder.resolve("src"), "")).isEqualTo("*/ int x; /* \\u002a/ \" \n");
    }

    @Test
    void typesOfOneSimpleNameGetAFileEach() throws IOException {
        Path idl = write(
                "p.avdl",
                "protocol P { @namespace('a') record R { int x; } @namespace('b') record R { long y; } enum E { X } }");
        Cli.run("idl2schemata", "--useJavaCC", idl, folder.resolve("out")).ok();
        assertThat(RealTools.tree(folder.resolve("out"))).containsOnlyKeys("a.R.avsc", "b.R.avsc", "E.avsc");
        assertThat(Cli.pipe("protocol P {\n record }".getBytes(UTF_8), "idl").err())
                .contains("not valid Avro IDL", "line 2");
    }

    @Test
    void induceGivesTheSameSchemaAndProtocol() throws Exception {
        Path classes = write(
                        "classes/Point.java", "public class Point { int x; String name; java.util.List<Long> path; }")
                .getParent();
        write("classes/Shapes.java", "public interface Shapes { Point centre(int id); }");
        write(
                "classes/Probe.java",
                "public class Probe implements java.util.function.UnaryOperator<String> { public String apply(String s) { return s; } }");
        RealTools.probe(classes, "");
        assertThat(RealTools.assertSameOutput("induce", classes, "Point").ok().out())
                .contains("\"path\"");
        assertThat(RealTools.assertSameOutput("induce", classes, "Shapes").ok().out())
                .contains("\"centre\"");
        assertThat(RealTools.assertSameOutput("induce", classes, "Absent").err())
                .contains("Cannot load Absent");
    }
}
