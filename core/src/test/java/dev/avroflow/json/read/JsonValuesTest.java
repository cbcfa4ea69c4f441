package dev.avroflow.json.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.batch.VectorFactory;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.error.ValueException;
import dev.avroflow.json.write.JsonWriters;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import dev.avroflow.testing.Runs;
import dev.avroflow.value.ScalarParser;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonValuesTest {
    @TempDir
    Path folder;

    private static String read(String type, String json) {
        Schema schema = Apache.schema(type);
        return rewrite(schema, JsonValues.plain(schema), JsonWriters.tagged(schema), json.replace('\'', '"'))
                .replace('"', '\'');
    }

    private static String rewrite(Schema schema, ScalarParser parser, ValueAction<Bytes> writer, String json) {
        Vector vector = VectorFactory.of(schema).create(1);
        parser.parse(json, vector, 0);
        Bytes out = new Bytes();
        writer.run(out, vector, 0);
        return out.toString();
    }

    @Test
    void readsBackWhatIsWritten() throws IOException {
        for (int seed = 0; seed < 120; seed++) {
            Schema schema = RandomSchemas.record(seed);
            Path in = Apache.write(folder.resolve(seed + ".avro"), schema, RandomData.of(schema, 20, seed));
            ScalarParser plain = JsonValues.plain(schema);
            for (String line : Runs.text(in, "jsonl").split("\n", 0)) {
                assertThat(rewrite(schema, plain, JsonWriters.plain(schema), line))
                        .as("%s", schema)
                        .isEqualTo(line);
            }
            ScalarParser tagged = JsonValues.tagged(schema);
            for (String line : Runs.text(in, "avro-json").split("\n", 0)) {
                assertThat(rewrite(schema, tagged, JsonWriters.tagged(schema), line))
                        .isEqualTo(line);
            }
        }
    }

    @Test
    void picksTheBranchThatLosesNothing() {
        assertThat(read("['int','long','string']", "3000000000")).isEqualTo("{'long':3000000000}");
        assertThat(read("['long','string']", "'12'")).isEqualTo("{'string':'12'}");
        assertThat(read("['string','long']", "12")).isEqualTo("{'long':12}");
        assertThat(read("['float','double']", "0.123456789012")).isEqualTo("{'double':0.123456789012}");
        assertThat(read("['string','double']", "12.50")).isEqualTo("{'double':12.5}");
        assertThat(read("['boolean','long']", "'12'")).isEqualTo("{'long':12}");
    }

    @Test
    void matchesKeysAndFillsAbsentFields() {
        String type = "{'type':'record','name':'R','fields':[{'name':'order_id','type':'int','aliases':['no']},"
                + "{'name':'tags','type':{'type':'array','items':'string'},'default':['a']},{'name':'note','type':['string','null']}]}";
        assertThat(read(type, "{'Order ID': '7'}")).isEqualTo("{'order_id':7,'tags':['a'],'note':null}");
        assertThat(read(type, "{'note':'\\ud83d\\ude00\\n', 'no':1}")).contains("'order_id':1", "😀\\n");
        assertThatThrownBy(() -> read(type, "{'no':1,'order_id':2}")).hasMessageContaining("is a key twice");
        assertThatThrownBy(() -> read(type, "{'no':1,'nte':2}")).hasMessageContaining("Did you mean 'note'?");
        assertThatThrownBy(() -> read(type, "{'no':1,'tags':['x',[]]}"))
                .isInstanceOfSatisfying(
                        ValueException.class, e -> assertThat(e.path()).isEqualTo("tags[1]"));
        assertThatThrownBy(() -> read(type, "{}")).hasMessageContaining("is missing");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "{'a':1,}",
                "{'a':01}",
                "{'a':1.}",
                "{'a':-}",
                "{'a':1e}",
                "{'a':tru}",
                "{'a':tRue}",
                "{'a':nul}",
                "{a:1}",
                "{'a' 1}",
                "{'a':'\\x'}",
                "{'a':'\\u12g4'}",
                "{'a':'\\ud800'}",
                "{'a':'\t'}",
                "{'a':'b",
                "{} x",
                "{'a':1,'a':2}"
            })
    void refusesWhatIsNotJson(String json) {
        assertThatThrownBy(() -> read("{'type':'map','values':['null','string']}", json))
                .isInstanceOf(ValueException.class);
    }

    @Test
    void readsDeepUnionsOfRecordsWithoutTryingEveryPath() {
        String type =
                "{'type':'record','name':'A','fields':[{'name':'x','type':['null','A',{'type':'record','name':'B','fields':["
                        + "{'name':'x','type':['null','A','B']},{'name':'b','type':'int'}]}]},{'name':'a','type':'int'}]}";
        String json = "{'x':".repeat(200) + "null" + ",'b':1}".repeat(199) + ",'a':2}";
        assertThat(read(type, json).split("'B'", -1)).hasSize(200);
        assertThatThrownBy(() -> read(type, json.replace("null", "5"))).isInstanceOf(ValueException.class);
    }
}
