package dev.avroflow.expression;

import dev.avroflow.config.Setting;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** One record with a field of each shape that paths reach into. */
final class Sample {
    static final Schema SCHEMA = Apache.schema("""
            {'type': 'record', 'name': 'Order', 'namespace': 'shop', 'fields': [
              {'name': 'id', 'type': 'long'},
              {'name': 'end', 'type': 'int'},
              {'name': 'ratio', 'type': 'float'},
              {'name': 'seen', 'type': {'type': 'string', 'logicalType': 'datetime'}},
              {'name': 'fee', 'type': ['null', {'type': 'record', 'name': 'io.debezium.data.VariableScaleDecimal',
                'connect.name': 'io.debezium.data.VariableScaleDecimal',
                'fields': [{'name': 'scale', 'type': 'int'}, {'name': 'value', 'type': 'bytes'}]}]},
              {'name': 'Unit_price', 'type': 'double', 'avroflow.name': 'Unit price'},
              {'name': 'placed_at', 'type': {'type': 'long', 'logicalType': 'timestamp-micros'}},
              {'name': 'status', 'type': {'type': 'enum', 'name': 'Status', 'symbols': ['NEW', 'PAID']}},
              {'name': 'customer', 'aliases': ['client'], 'type': {'type': 'record', 'name': 'Customer', 'fields': [
                {'name': 'name', 'type': 'string'}, {'name': 'email', 'type': ['null', 'string']}]}},
              {'name': 'gift', 'type': ['null', {'type': 'record', 'name': 'Gift', 'fields': [{'name': 'note', 'type': 'string'}]}]},
              {'name': 'items', 'type': {'type': 'array', 'items': {'type': 'record', 'name': 'Item', 'fields': [
                {'name': 'sku', 'type': 'string'}, {'name': 'quantity', 'type': 'int'},
                {'name': 'price', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 12, 'scale': 2}},
                {'name': 'tags', 'type': {'type': 'array', 'items': 'string'}}]}}},
              {'name': 'attributes', 'type': {'type': 'map', 'values': 'string'}},
              {'name': 'payment', 'type': [
                {'type': 'record', 'name': 'Card', 'fields': [{'name': 'last4', 'type': 'string'}]},
                {'type': 'record', 'name': 'Transfer', 'fields': [{'name': 'iban', 'type': 'string'}]}]},
              {'name': 'twins', 'type': [
                {'type': 'record', 'name': 'a.Point', 'fields': [{'name': 'x', 'type': 'int'}]},
                {'type': 'record', 'name': 'b.Point', 'fields': [{'name': 'x', 'type': 'string'}]}]},
              {'name': 'payload', 'type': ['null', 'long', 'string', {'type': 'array', 'items': 'int'}]}]}
            """);

    private static final String RECORD = """
            {'id': 7, 'end': 1, 'ratio': 0.1, 'Unit_price': 2.5, 'placed_at': 1796120430000000, 'status': 'PAID',
             'customer': {'name': 'Zoë', 'email': null}, 'gift': null, 'seen': '2026-12-01T09:00:00',
             'fee': {'io.debezium.data.VariableScaleDecimal': {'scale': 1, 'value': 'c'}},
             'items': [{'sku': 'A-1', 'quantity': 2, 'price': '\\u0004\\u00e2', 'tags': ['x', 'y']},
                       {'sku': 'B-2', 'quantity': 1, 'price': 'c', 'tags': []}],
             'attributes': {'colour': 'red'}, 'payment': {'shop.Card': {'last4': '4242'}},
             'twins': {'b.Point': {'x': 'north'}}, 'payload': {'string': 'text'}}
            """;

    private static final Map<String, Object> PARAMETERS =
            Map.of("day", "2026-12-01", "seven", "7", "ids", List.of(5, 7), "injection", "' or 1 = 1 --");

    private final Path file;

    Sample(Path folder) throws IOException {
        file = Apache.write(folder.resolve("sample.avro"), SCHEMA, List.of(record()));
    }

    static Object record() throws IOException {
        return Apache.fromJson(SCHEMA, RECORD);
    }

    static Map<String, Setting> parameters() {
        return Setting.of(PARAMETERS, "parameters").entries();
    }

    /** The expression's value as JSON. */
    String evaluate(String expression) {
        PipelineSpec spec =
                Runs.from(file).withParameters(parameters()).withStep(Runs.step("select", Map.of("v", expression)));
        String line = Runs.text(spec, "jsonl").strip();
        return line.substring("{'v':".length(), line.length() - 1);
    }
}
