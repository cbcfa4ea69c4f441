package dev.avroflow.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.batch.VectorFactory;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Random;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class ScalarTextTest {
    private final Random random = new Random(3);

    @Test
    void writesWholeNumbersAsJavaDoes() {
        for (int i = 0; i < 50_000; i++) {
            long value = i == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
            assertThat(text(Schema.create(Schema.Type.LONG), value)).isEqualTo(Long.toString(value));
        }
    }

    @Test
    void writesDatesAndInstantsAsJavaDoes() {
        Schema date = Schemas.logical(Schema.Type.INT, "date");
        Schema millis = Schemas.logical(Schema.Type.LONG, "timestamp-millis");
        Schema nanos = Schemas.logical(Schema.Type.LONG, "timestamp-nanos");
        for (int i = 0; i < 20_000; i++) {
            int days = random.nextInt() >> random.nextInt(20);
            long count = (random.nextLong() >> random.nextInt(40)) / 1_000_000 * (i % 3 == 0 ? 1_000_000 : 999_999);
            assertThat(text(date, days)).isEqualTo(LocalDate.ofEpochDay(days).toString());
            assertThat(text(millis, count))
                    .isEqualTo(Instant.ofEpochMilli(count).toString());
            assertThat(text(nanos, count))
                    .isEqualTo(Instant.ofEpochSecond(0, count).toString());
        }
    }

    @Test
    void writesDecimalsWithTheirExactDigits() {
        for (int i = 0; i < 20_000; i++) {
            BigDecimal value = new BigDecimal(
                    new BigInteger(1 + random.nextInt(120), random).multiply(BigInteger.valueOf(i % 3 - 1)),
                    random.nextInt(25));
            Schema base = i % 2 == 0 ? Schema.create(Schema.Type.BYTES) : Schema.createFixed("F", null, null, 17);
            ValueType type =
                    ValueType.of(LogicalTypes.decimal(40, value.scale()).addToSchema(base));
            Vector vector = VectorFactory.of(type.schema()).create(1);
            Decimals.set(type, vector, 0, value);
            assertThat(ScalarText.of(type, vector, 0)).isEqualTo(value.toPlainString());
        }
    }

    @Test
    void refusesATimeOutsideTheDay() {
        assertThatThrownBy(() -> text(Schemas.logical(Schema.Type.INT, "time-millis"), 86_400_000))
                .hasMessage("'86400000' is not a time of day in time-millis. Read the field as a plain number.");
    }

    private static String text(Schema schema, long value) {
        return ScalarText.of(ValueType.of(schema), new LongVector(new long[] {value}), 0);
    }
}
