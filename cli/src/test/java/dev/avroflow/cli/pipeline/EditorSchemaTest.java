package dev.avroflow.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.avroflow.cli.Cli;
import dev.avroflow.pipeline.file.PipelineFile;
import dev.avroflow.step.Step;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditorSchemaTest {
    private static final String TEXT = Cli.run("init", "--json-schema").ok().out();
    private static final com.networknt.schema.Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(TEXT);

    @Test
    void acceptsEveryPipelineOfTheExamplesTheDocsAndInit() throws IOException {
        List<String> pipelines = new ArrayList<>(List.of(
                Cli.run("init", Project.ORDERS, "a.csv", "--no-header").ok().out()));
        Pattern hereDocument = Pattern.compile("(?s)\\.yaml <<'(\\w+)'\n(.*?)\n\\1\n");
        for (String folder : List.of("examples", "docs")) {
            try (Stream<Path> files = Files.walk(Project.ROOT.resolve(folder))) {
                for (Path file : files.toList()) {
                    if (file.toString().endsWith(".yaml")) {
                        pipelines.add(Files.readString(file));
                    } else if (file.toString().endsWith(".md")) {
                        hereDocument
                                .matcher(Files.readString(file))
                                .results()
                                .forEach(found -> pipelines.add(found.group(2)));
                    }
                }
            }
        }
        pipelines.removeIf(yaml -> yaml.lines().noneMatch(line -> line.startsWith("from:")));
        assertThat(pipelines)
                .hasSizeGreaterThan(8)
                .allSatisfy(yaml -> assertThat(SCHEMA.validate(yaml, InputFormat.YAML))
                        .as(yaml)
                        .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{from: a}",
                "{from: a, to: b, stpes: []}",
                "{from: a, to: b, version: 2}",
                "{from: {location: a, codec: xz}, to: b}",
                "{from: a, to: {location: b, blocksize: 1K}}",
                "{from: a, to: b, steps: [{wehre: x}]}",
                "{from: a, to: b, steps: [{where: x, limit: 1}]}",
                "{from: a, to: b, steps: [{decode: {field: x, format: xml}}]}"
            })
    void refusesMistakes(String yaml) {
        assertThat(SCHEMA.validate(yaml, InputFormat.YAML)).isNotEmpty();
    }

    @Test
    void describesTheKeysThatAreAccepted() throws IOException {
        JsonNode schema = new ObjectMapper().readTree(TEXT);
        assertThat(keysOf(schema)).containsExactlyInAnyOrderElementsOf(PipelineFile.KEYS);
        JsonNode steps = schema.at("/definitions/stepWithSettings");
        List<String> installed = ServiceLoader.load(Step.class).stream()
                .map(step -> step.get().name())
                .toList();
        assertThat(keysOf(steps)).containsExactlyInAnyOrderElementsOf(installed);
        for (String step : installed) {
            JsonNode settings = steps.path("properties").path(step);
            assertThat(settings.has("description")).as(step).isTrue();
            List<String> keys = keysOf(settings.at("/anyOf/0"));
            if (!keys.isEmpty()) {
                // The refusal of a key that is like none lists what the step takes, and cuts a long list short.
                assertThat(refusalOf(step, "zzzzzzzzz")
                                .replaceAll(".*Choose from: |(, \\.\\.)?\\.$", "")
                                .split(", ", -1))
                        .isSubsetOf(keys);
                assertThat(keys)
                        .allSatisfy(key -> assertThat(refusalOf(step, key)).doesNotContain("is not known here"));
            }
        }
    }

    private static String refusalOf(String step, String key) {
        Throwable refusal =
                catchThrowable(() -> Runs.lines(Runs.from(Project.ORDERS).withStep(Runs.step(step, Map.of(key, 1)))));
        return refusal == null ? "" : String.valueOf(refusal.getMessage());
    }

    private static List<String> keysOf(JsonNode object) {
        return object.path("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> key.matches("\\w+"))
                .toList();
    }
}
