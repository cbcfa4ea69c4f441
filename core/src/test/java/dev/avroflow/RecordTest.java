package dev.avroflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class RecordTest {
    enum Status {
        NEW,
        PAID,
        SHIPPED,
        RETURNED
    }

    record Item(String sku, long quantity, BigDecimal price) {}

    record Order(
            int id,
            Instant placedAt,
            Status status,
            List<Item> items,
            Map<String, String> attributes,
            Optional<String> note) {}

    @Test
    void keepsFieldsInOrder() {
        Record record = new Record()
                .setField("a", 1)
                .setField("b", new byte[] {7})
                .setField("c", null)
                .setField("a", 2)
                .removeField("c");

        assertThat(record.fieldNames()).containsExactly("a", "b");
        assertThat((Object) record)
                .hasToString("{a=2, b=0x07}")
                .isEqualTo(new Record().setField("b", new byte[] {7}).setField("a", 2))
                .isNotEqualTo(new Record().setField("a", 2));
        assertThatThrownBy(() -> record.getField("bb")).hasMessage("The record has no field 'bb'. Choose from: a, b.");
    }

    @Test
    void holdsThousandsOfFields() {
        Record record = new Record();
        IntStream.range(0, 3_000).forEach(i -> record.setField("f" + i, i));

        assertThat(record.getField("f2999")).isEqualTo(2999);
        assertThat(record.toGenericRecord().get("f1500")).isEqualTo(1500);
    }

    @Test
    void convertsNumbersExactlyOrNotAtAll() {
        Record record = new Record().setField("whole", 3L).setField("part", 2.5);

        assertThat(record.getField("whole", int.class)).isEqualTo(3);
        assertThat(record.getField("part", BigDecimal.class)).isEqualTo(new BigDecimal("2.5"));
        assertThatThrownBy(() -> record.getField("part", long.class))
                .hasMessageStartingWith("Field part: '2.5' is not a whole number");
    }

    @Test
    void convertsToAndFromJavaRecords() {
        Order order = Pipeline.from(Project.ORDERS).toList().get(0).as(Order.class);

        assertThat(order)
                .isEqualTo(new Order(
                        1001,
                        Instant.parse("2026-12-01T09:00:00Z"),
                        Status.PAID,
                        List.of(
                                new Item("MUG-01", 2, new BigDecimal("12.50")),
                                new Item("TEA-GREEN", 1, new BigDecimal("4.80"))),
                        Map.of("channel", "web"),
                        Optional.empty()));
        assertThat(Record.from(order).as(Order.class)).isEqualTo(order);
    }

    @Test
    void convertsToAndFromGenericRecords() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            Schema schema = RandomSchemas.record(seed);
            for (Object generic : RandomData.of(schema, 5, seed)) {
                Record record = Record.from(generic);
                assertThat(Record.from(record.toGenericRecord()))
                        .as("seed %d", seed)
                        .isEqualTo(record);
            }
        }
        assertThat(Apache.read(Project.ORDERS))
                .map(generic -> (Object) Record.from(generic).toGenericRecord())
                .isEqualTo(Apache.read(Project.ORDERS));
    }
}
