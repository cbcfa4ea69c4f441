package dev.avroflow.step.keyed;

import static dev.avroflow.step.keyed.Pipelines.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class NestTest {
    private static final String COLUMNS =
            "order_id: int?, method: string?, detail: string?, line_no: int?, sku: string?, name: string?, text: string?";

    private static final String ORDER = """
            - nest:
                schema:
                  type: record
                  name: Order
                  fields:
                    - {name: id, type: long}
                    - {name: channel, type: string, default: web}
                    - name: items
                      type: {type: array, items: {type: record, name: Item, fields: [{name: sku, type: string}]}}
                    - {name: attributes, type: {type: map, values: string}}
                    - name: payment
                      type:
                        - "null"
                        - {type: record, name: Card, fields: [{name: last4, type: int}]}
                        - string
                repeat:
                  $: order_id
                  items[*]: line_no
                  attributes[*]: name
                when:
                  payment.Card: method like 'card%'
                  payment.string: method like '%note'
                fields:
                  id: order_id
                  items[*].sku: sku
                  attributes[*]: text
                  payment.Card.last4: cast(detail as int)
                  payment.string: detail
            """;

    @TempDir
    Path folder;

    @Test
    void buildsSiblingCollectionsAndUnionsFromUnsortedRows() throws IOException {
        Path in = table(
                row(2, "note", "later", null, null, null, null),
                row(1, "card", "1234", 10, "B", "size", "L"),
                row(3, null, null, 1, "C", null, null),
                row(1, "card", "1234", 2, "A", "size", "L"),
                row(1, "card", "1234", 10, "B", "colour", "red"),
                row(1, "card", "1234", 2, "A", "colour", "red"));

        assertThat(Pipelines.lines(in, ORDER))
                .containsExactly(
                        "{'id':1,'channel':'web','items':[{'sku':'A'},{'sku':'B'}],'attributes':{'colour':'red','size':'L'},'payment':{'last4':1234}}",
                        "{'id':2,'channel':'web','items':[],'attributes':{},'payment':'later'}",
                        "{'id':3,'channel':'web','items':[{'sku':'C'}],'attributes':{},'payment':null}");
    }

    static Stream<Object[]> badRows() {
        return Stream.of(
                row("payment.Card.last4: '9' differs from '1' in record 1 of", row(1, "card", "9", 2, "B", null, null)),
                row("items[*].sku: 'B' differs from 'A'", row(1, "card", "1", 1, "B", null, null)),
                row("items[*].sku: null differs from 'A'", row(1, "card", "1", 1, null, null, null)),
                row("items[*].sku: the value is null", row(1, "card", "1", 2, null, null, null)),
                row("items[*].sku: 'B' would be lost", row(1, "card", "1", null, "B", null, null)),
                row("payment: the row matches no branch", row(1, "cash", "1", 2, "B", null, null)),
                row(
                        "payment: the row matches both payment.Card and payment.string",
                        row(1, "card note", "1", 2, "B", null, null)),
                row("payment: the row chooses payment.string, but record 1", row(1, "note", "1", 2, "B", null, null)),
                row("'x'", row(1, "card", "x", 2, "B", null, null)));
    }

    @ParameterizedTest
    @MethodSource("badRows")
    void refusesTheWholeRecordOfABadRow(String message, Object[] bad) throws IOException {
        Path in = table(row(1, "card", "1", 1, "A", null, null), row(2, null, null, null, null, null, null), bad);
        List<String> rejects = new ArrayList<>();

        assertThat(Pipelines.lines(Pipelines.collecting(Pipelines.of(in, ORDER), rejects)))
                .singleElement()
                .asString()
                .startsWith("{'id':2,");

        assertThat(rejects).hasSize(2);
        assertThat(rejects.get(0))
                .startsWith("in.avro:1 : the row is part of a record that is refused for record 3 of")
                .contains("| {'order_id':1,'method':'card',");
        assertThat(rejects.get(1)).startsWith("in.avro:3 ").contains(message);
        assertThatThrownBy(() -> Pipelines.lines(in, ORDER + "- limit: 1"))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("in.avro, record 3", message);
    }

    @Test
    void refusesARowWithoutARecord() throws IOException {
        Path in = table(row(null, null, null, 1, "A", null, null));

        assertThatThrownBy(() -> Pipelines.lines(in, ORDER))
                .hasMessageContaining("record 1, field order_id: the key is null");
    }

    @Test
    void handsBackAllRowsOfARecordThatIsRefusedLater() throws IOException {
        Path in = table(row(1, null, null, 1, "A", null, null), row(1, null, null, 2, "B", null, null));
        List<String> rejects = new ArrayList<>();

        assertThat(Pipelines.lines(
                        Pipelines.collecting(Pipelines.of(in, ORDER + "- sort: cast(channel as int)"), rejects)))
                .isEmpty();
        assertThat(rejects)
                .singleElement()
                .asString()
                .startsWith("in.avro:1 ")
                .contains("'sku':'A'", "}\n{", "'sku':'B'");
    }

    @Test
    void repeatsAtAnyDepth() throws IOException {
        Path in = table(
                row(1, "m", null, 1, "A", "x", null),
                row(1, "m", null, 1, "B", "x", null),
                row(1, "m", null, 2, null, "y", null));

        assertThat(Pipelines.lines(in, """
                        - nest:
                            schema: {type: array, items: ["null", {type: map, values: {type: array, items: string}}]}
                            repeat: {$: [order_id, method], "$[*]": line_no desc, "$[*][*]": name, "$[*][*][*]": sku}
                            fields: {"$[*][*][*]": sku}
                        """)).singleElement().asString().contains("[{'y':[]},{'x':['A','B']}]");
    }

    @Test
    void nestsEachRowAloneWithoutRepeat() throws IOException {
        Path in = table(row(2, "m", "5", null, null, null, null), row(1, null, "x", null, null, null, null));

        assertThat(Pipelines.lines(in, """
                        - nest:
                            schema:
                              type: record
                              name: Paid
                              fields:
                                - name: how
                                  type: ["null", {type: record, name: How, fields: [{name: method, type: string}, {name: by, type: string}]}]
                                - {name: amount, type: ["null", long]}
                            when: {amount: order_id = 2}
                            fields: {how.method: method, how.by: "'shop'", amount: detail}
                        """))
                .containsExactly("{'how':{'method':'m','by':'shop'},'amount':5}", "{'how':null,'amount':null}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "  id: order_id|  channel: method|nothing fills id",
                "items[*]: line_no||items[*] has no key under 'repeat'",
                "$: order_id||the key of $ is missing",
                "items[*].sku: sku|items[*].skew: sku|no field 'skew'",
                "items[*].sku: sku|items.sku: sku|Put [*] before the name",
                "payment.Card.last4|payment.Cart.last4|no branch 'Cart'",
                "payment.string: method|id: method|'when' chooses a branch of a union",
                "payment.string: method like|# |nothing says when payment takes the branch string",
                "payment.string: detail||nothing fills payment.string",
                "attributes[*]: name|attributes[*]: name, text|takes one key",
                "attributes[*]: text|attributes: text|as a whole and also in parts",
                "  id: order_id|  id: array(order_id)|cannot become long"
            },
            ignoreLeadingAndTrailingWhitespace = false)
    void refusesAMappingThatLeavesSomethingOpen(String line, String replacement, String message) throws IOException {
        Path in = table();

        assertThatThrownBy(() -> Pipelines.lines(in, ORDER.replace(line, Objects.toString(replacement, ""))))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("steps.yaml:", message);
    }

    private Path table(Object[]... rows) throws IOException {
        return Pipelines.table(folder.resolve("in.avro"), COLUMNS, rows);
    }
}
