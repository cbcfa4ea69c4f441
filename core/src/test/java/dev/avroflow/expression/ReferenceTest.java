package dev.avroflow.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.expression.function.Functions;
import dev.avroflow.expression.function.SqlFunction;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/expressions.md true. With {@code -Dupdate.docs} it rewrites the page's generated part. */
class ReferenceTest {
    private static final Path PAGE = Project.ROOT.resolve("docs/expressions.md");
    private static final String START =
            "<!-- Generated from the function table: ./test -pl core -Dtest=ReferenceTest -Dupdate.docs -->\n";
    private static final String END = "<!-- End of the generated part. -->\n";

    @Test
    void listsEveryFunctionWithItsExampleEvaluated(@TempDir Path folder) throws IOException {
        String page = Files.readString(PAGE);
        String current = page.substring(0, page.indexOf(START))
                + START
                + reference(new Sample(folder))
                + page.substring(page.indexOf(END));
        if (Boolean.getBoolean("update.docs")) {
            Files.writeString(PAGE, current);
        }
        assertThat(Files.readString(PAGE))
                .as("Run this test with -Dupdate.docs")
                .isEqualTo(current);
    }

    @Test
    void showsTheFunctionThatTheTestsAdd() throws IOException {
        String source =
                Files.readString(Project.ROOT.resolve("core/src/test/java/dev/avroflow/expression/Initials.java"));
        assertThat(Files.readString(PAGE)).contains(source.substring(source.indexOf("public final class")));
    }

    private static String reference(Sample sample) {
        StringBuilder text = new StringBuilder();
        Functions.builtIn().forEach((family, functions) -> {
            text.append("\n### ").append(family).append("\n\n| Function | Gives | Example |\n|---|---|---|\n");
            for (SqlFunction function : functions) {
                SqlFunction.Manual manual = function.manual();
                text.append("| `%s` | %s%s | `%s` → `%s` |\n"
                        .formatted(
                                manual.signature(),
                                manual.description(),
                                synonyms(manual.name()),
                                manual.example(),
                                sample.evaluate(manual.example())));
            }
        });
        return text + "\n";
    }

    private static String synonyms(String name) {
        return Functions.SYNONYMS.entrySet().stream()
                .filter(synonym -> synonym.getValue().equals(name))
                .map(synonym -> " Also called `" + synonym.getKey() + "`.")
                .collect(Collectors.joining());
    }
}
