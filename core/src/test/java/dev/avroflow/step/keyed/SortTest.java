package dev.avroflow.step.keyed;

import static dev.avroflow.step.keyed.Pipelines.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortTest {
    @TempDir
    Path folder;

    @Test
    void namesTheSourceOfARowThatIsRefusedAfterASortAndALimit() throws IOException {
        Pipelines.table(folder.resolve("in/a.avro"), "n: int, text: string", row(1, "10"), row(5, "50"));
        Pipelines.table(
                folder.resolve("in/b.avro"), "n: int, text: string", row(3, "30"), row(9, "late"), row(2, "early"));
        PipelineSpec spec = Pipelines.of(
                folder.resolve("in"), "[sort: n, limit: 3, aggregate: {values: 'sum(cast(text as int))'}]");
        List<String> rejects = new ArrayList<>();

        assertThat(Pipelines.lines(Pipelines.collecting(spec, rejects))).containsExactly("{'sum':40}");

        assertThat(rejects).singleElement().asString().startsWith("b.avro:3 ").endsWith("| {'n':2,'text':'early'}");
        assertThatThrownBy(() -> Pipelines.lines(spec))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("b.avro, record 3");
    }

    @Test
    void refusesOnlyTheRowWhoseKeyFails() throws IOException {
        Path in = Pipelines.table(folder.resolve("in.avro"), "text: string", row("10"), row("x"), row("9"));
        List<String> rejects = new ArrayList<>();

        assertThat(Pipelines.lines(Pipelines.collecting(Pipelines.of(in, "- sort: cast(text as int)"), rejects)))
                .containsExactly("{'text':'9'}", "{'text':'10'}");
        assertThat(rejects).singleElement().asString().startsWith("in.avro:2 ");
    }

    @Test
    void keepsTheLatestRowOfEachKeyInSortedOrder() throws IOException {
        Path in = Pipelines.table(
                folder.resolve("in.avro"),
                "id: string, version: int",
                row("a", 1),
                row("b", 3),
                row("a", 2),
                row("b", 1));

        assertThat(Pipelines.lines(in, "[sort: {by: version desc}, distinct: {by: id}]"))
                .containsExactly("{'id':'b','version':3}", "{'id':'a','version':2}");
    }

    @Test
    void carriesOnlyTheFieldsThatWereRead() {
        Path orders = Project.ORDERS;
        String totals = "aggregate: {by: customer.country, values: 'min(items[0].sku)'}";

        assertThat(Pipelines.lines(orders, "[sort: customer.name, distinct: id, " + totals + "]"))
                .isNotEmpty()
                .isEqualTo(Pipelines.lines(orders, "[" + totals + "]"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sort: 1|not counted by position",
                "sort: []|a key is missing",
                "sort: n down|ASC, DESC",
                "distinct: [m]|no field 'm'"
            })
    void refusesBadSettings(String step, String message) throws IOException {
        Path in = Pipelines.table(folder.resolve("in.avro"), "n: int");

        assertThatThrownBy(() -> Pipelines.lines(in, "- " + step))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}
