package dev.avroflow.step.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.UsageException;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowStepsTest {
    private static final Schema SCHEMA = Apache.schema("""
            {'type': 'record', 'name': 'Order', 'doc': 'An order.', 'fields': [
              {'name': 'id', 'type': 'int', 'doc': 'Its number.', 'aliases': ['number'], 'owner': 'sales', 'default': 0},
              {'name': 'home', 'type': {'type': 'record', 'name': 'Address', 'fields': [
                {'name': 'city', 'type': 'string'}, {'name': 'zip', 'type': 'string'}]}},
              {'name': 'work', 'type': ['null', 'Address']},
              {'name': 'items', 'type': ['null', {'type': 'array', 'items': {'type': 'record', 'name': 'Item', 'fields': [
                {'name': 'n', 'type': 'int'}, {'name': 'tags', 'type': {'type': 'map', 'values': 'string'}}]}}]},
              {'name': 'pay', 'type': ['string', {'type': 'record', 'name': 'Card', 'fields': [
                {'name': 'number', 'type': 'string'}, {'name': 'pin', 'type': 'int'}]}]}]}
            """);

    @TempDir
    Path folder;

    private Path orders;

    @BeforeEach
    void writeOrders() throws IOException {
        List<Object> records = new ArrayList<>();
        for (String json : List.of(
                "{'id':1,'home':{'city':'Oslo','zip':'1'},'work':{'Address':{'city':'Bergen','zip':'2'}},'items':{'array':[{'n':2,'tags':{'a':'x'}},{'n':0,'tags':{}}]},'pay':{'string':'cash'}}",
                "{'id':2,'home':{'city':'Rome','zip':'3'},'work':null,'items':null,'pay':{'Card':{'number':'123456','pin':9}}}",
                "{'id':3,'home':{'city':'Lima','zip':'4'},'work':null,'items':{'array':[{'n':5,'tags':{'b':'y'}}]},'pay':{'string':'gift'}}")) {
            records.add(Apache.fromJson(SCHEMA, json));
        }
        orders = Apache.write(folder.resolve("orders.avro"), SCHEMA, records);
    }

    @Test
    void selectTakesTextAListOrAMap() {
        List<String> expected = List.of("{'id':1,'town':'Oslo'}", "{'id':2,'town':'Rome'}", "{'id':3,'town':'Lima'}");
        assertThat(lines("select", "id, home.city as town")).isEqualTo(expected);
        assertThat(lines("select", List.of("number", Map.of("town", "home.city"))))
                .isEqualTo(expected);
        assertThat(lines("select", map("id", "id", "town", "$.home.city"))).isEqualTo(expected);
    }

    @Test
    void aStarStandsForAllFields() throws IOException {
        assertThat(Apache.schemaOf(written("select", "*"))).hasToString(SCHEMA.toString());
        assertThat(lines("select", "coalesce(work, home).*"))
                .startsWith("{'city':'Bergen','zip':'2'}", "{'city':'Rome','zip':'3'}");
        assertThat(lines("select", "work.*")).startsWith("{'city':'Bergen','zip':'2'}", "{'city':null,'zip':null}");
    }

    @Test
    void aFieldThatIsPassedThroughKeepsItsDocAndProperties() throws IOException {
        Schema.Field field =
                Apache.schemaOf(written("select", "id as \"Order no.\"")).getField("Order_no");
        assertThat(field.doc()).isEqualTo("Its number.");
        assertThat(field.defaultVal()).isEqualTo(0);
        assertThat(field.getObjectProps()).isEqualTo(Map.of("owner", "sales", Names.ORIGINAL, "Order no."));
    }

    @Test
    void namesThatAvroForbidsStayDistinct() {
        assertThat(lines("select", map("名", "1", "姓", "2", "a b", "3", "a_b", "4")))
                .startsWith("{'名':1,'姓':2,'a b':3,'a_b':4}");
    }

    @Test
    void eachElementGivesARow() {
        assertThat(lines("select", "id, index(items[*]) as i, key(items[*].tags[*]), items[*].tags[*]"))
                .containsExactly("{'id':1,'i':0,'key':'a','tags':'x'}", "{'id':3,'i':0,'key':'b','tags':'y'}");
        assertThat(lines("select", "split(items[*].n || ',z', ',')[*] as part, items[*].n"))
                .hasSize(6)
                .startsWith("{'part':'2','n':2}", "{'part':'z','n':2}");
    }

    @Test
    void elementsKeepTheirOrderAcrossBatchesOfAnySize() throws IOException {
        Schema numbers = Schema.createArray(Schema.create(Schema.Type.INT));
        List<List<Integer>> arrays = IntStream.of(3, 0, 90_000, 1, 70_000)
                .mapToObj(size -> IntStream.range(0, size).boxed().toList())
                .toList();
        orders = Apache.write(folder.resolve("arrays.avro"), numbers, arrays);
        assertThat(lines("select", "$[*] + 1 as n", "where", "n % 2 = 1"))
                .isEqualTo(arrays.stream()
                        .flatMap(List::stream)
                        .filter(n -> n % 2 == 0)
                        .map(n -> "{'n':" + (n + 1) + "}")
                        .toList());
    }

    @Test
    void keepEmptyKeepsParentsAtEveryDepth() {
        assertThat(lines("select", map("keep_empty", true, "fields", "id, index(items[*]) as i, items[*].tags[*]")))
                .containsExactly(
                        "{'id':1,'i':0,'tags':'x'}",
                        "{'id':1,'i':1,'tags':null}",
                        "{'id':2,'i':null,'tags':null}",
                        "{'id':3,'i':0,'tags':'y'}");
    }

    @Test
    void aFailingElementTakesItsRecordAndNoOtherToTheRejects() {
        assertThat(withRejects("select", "id, 10 / items[*].n as share")).containsExactly("{'id':3,'share':2}");
        assertThat(Runs.lines(rejects())).singleElement().asString().contains("share", "divided by zero", "Oslo");
    }

    @Test
    void setSeesTheRowAsItWas() {
        assertThat(lines("set", map("id", "id * 10", "old", "id"), "select", "id, old"))
                .startsWith("{'id':10,'old':1}");
    }

    @Test
    void setReachesIntoRecordsCollectionsAndBranches() {
        Object changes = map(
                "work.city",
                "upper(work.city)",
                "items[*].n",
                "items[*].n + id",
                "items[*].tags[*]",
                "key(items[*].tags[*])",
                "pay.Card.number",
                "mask(pay.Card.number, 2)",
                "pay.Card.pin",
                "null");
        assertThat(lines("set", changes, "drop", "id, home"))
                .containsExactly(
                        "{'work':{'city':'BERGEN','zip':'2'},'items':[{'n':3,'tags':{'a':'a'}},{'n':1,'tags':{}}],'pay':'cash'}",
                        "{'work':null,'items':null,'pay':{'number':'****56','pin':null}}",
                        "{'work':null,'items':[{'n':8,'tags':{'b':'b'}}],'pay':'gift'}");
    }

    @Test
    void aChangedRecordThatIsUsedTwiceGetsANameOfItsOwn() throws IOException {
        Path file = written("drop", List.of("home.zip", "items[*].tags", "pay.Card.pin"));
        assertThat(Schemas.namedTypes(Apache.schemaOf(file)))
                .containsOnlyKeys("Order", "Address2", "Address", "Item", "Card");
        assertThat(Apache.read(file).get(0).toString())
                .contains("{\"city\": \"Oslo\"}", "\"zip\": \"2\"", "[{\"n\": 2}, {\"n\": 0}]");
    }

    @Test
    void renameCanSwapAndReachIn() {
        assertThat(lines("rename", map("home", "work", "work", "home", "home.city", "town"), "select", "work"))
                .startsWith("{'work':{'town':'Oslo','zip':'1'}}");
    }

    @Test
    void whereKeepsOnlyWhatIsTrue() {
        assertThat(lines("where", "work.city <> 'Oslo'", "select", "id")).containsExactly("{'id':1}");
        assertThat(lines("where", List.of("id <> 2", "6 / (id - 2) > 0"), "select", "id"))
                .containsExactly("{'id':3}");
        assertThat(withRejects("where", "6 / (id - 2) <> 0 or true", "select", "id"))
                .containsExactly("{'id':1}", "{'id':3}");
    }

    @Test
    void requireRefusesFalseAndNullInRecordOrder() {
        Object checks = List.of("id < 3", map("check", "work.city <> ''", "message", "no workplace"));
        assertThat(withRejects("require", checks, "select", "id")).containsExactly("{'id':1}");
        assertThat(Runs.lines(rejects()))
                .satisfiesExactly(
                        line -> assertThat(line).contains("no workplace", "Rome"),
                        line -> assertThat(line).contains("does not meet the check id < 3", "Lima"));
    }

    @Test
    void unusedFieldsAreNeverDecoded() throws IOException {
        // The text of "bad" is not UTF-8, so decoding it would refuse the record.
        Schema part = Apache.schema(
                "{'type':'record','name':'Part','fields':[{'name':'bad','type':'string'},{'name':'n','type':'int'}]}");
        Schema row = Schemas.record(
                "Row", List.of(Schemas.field("one", part), Schemas.field("many", Schema.createArray(part))));
        Object value = Apache.record(part, new org.apache.avro.util.Utf8(new byte[] {-1}), 4);
        orders = Apache.write(folder.resolve("bad.avro"), row, List.of(Apache.record(row, value, List.of(value))));
        assertThatThrownBy(() -> lines("select", "one")).hasMessageContaining("not UTF-8");
        assertThat(lines("where", "one is not null and cardinality(many) = 1", "select", "many[*].n"))
                .containsExactly("{'n':4}");
        assertThat(lines("drop", "one.bad, many[*].bad")).containsExactly("{'one':{'n':4},'many':[{'n':4}]}");
        assertThat(lines("select", "one.bad, many[0].bad as worse, 1 as x", "select", "x"))
                .containsExactly("{'x':1}");
        assertThat(lines("rename", map("one", "first"), "set", map("many[*].n", "0"), "select", "first.n"))
                .containsExactly("{'n':4}");
    }

    @Test
    void refusalsDoNotDependOnWhatLaterStepsUse() {
        assertThat(withRejects("set", map("x", "1 / (id - 2)"), "select", "id"))
                .containsExactly("{'id':1}", "{'id':3}");
    }

    @Test
    void mistakesAreFoundBeforeReading() {
        assertMistake("select", "home.city, work.city", "two fields would be called 'city'");
        assertMistake("select", List.of(), "name at least one field");
        assertMistake("select", "id.*", "fields of a record");
        assertMistake(
                "select",
                "home, from_json('{}', '{\"type\":\"record\",\"name\":\"Address\",\"fields\":[]}')",
                "two different types called Address");
        assertMistake("where", "items[*].n > 1", "exists(...)");
        assertMistake("where", "id", "expected a condition");
        assertMistake("drop", "home.cty", "Did you mean 'city'?");
        assertMistake("drop", "items[0].n", "Write [*]");
        assertMistake("drop", "pay.Card", "branch");
        assertMistake("rename", map("id", "home"), "two fields would be called 'home'");
        assertMistake("set", map("home", "1", "home.zip", "2"), "changed more than once");
        assertMistake("set", map("home.zip", "items[*].n"), "cannot be paired");
        assertMistake("require", map("check", "true", "mesage", "x"), "Did you mean 'message'?");
    }

    private void assertMistake(String step, Object settings, String message) {
        assertThatThrownBy(() -> lines(step, settings))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    private List<String> lines(Object... steps) {
        return Runs.lines(pipeline(steps));
    }

    private List<String> withRejects(Object... steps) {
        return Runs.lines(pipeline(steps).withRejects(Runs.at(rejects()), Long.MAX_VALUE));
    }

    private Path rejects() {
        return folder.resolve("rejects.avro");
    }

    private Path written(Object... steps) {
        Path file = folder.resolve("out.avro");
        Runs.run(pipeline(steps).withTarget(Runs.at(file)));
        return file;
    }

    private PipelineSpec pipeline(Object... steps) {
        PipelineSpec spec = Runs.from(orders);
        for (int i = 0; i < steps.length; i += 2) {
            spec = spec.withStep(Runs.step((String) steps[i], steps[i + 1]));
        }
        return spec;
    }

    private static Map<Object, Object> map(Object... pairs) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return map;
    }
}
