package dev.avroflow.value;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.schubfach.DoubleToDecimal;
import com.fasterxml.jackson.core.io.schubfach.FloatToDecimal;
import dev.avroflow.bytes.Bytes;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloatTextTest {
    @ParameterizedTest
    @CsvSource({
        "12.5, 12.5",
        "100, 100.0",
        "0.001, 0.001",
        "0.0000001, 0.0000001",
        "0.00000001, 1.0E-8",
        "-0.0, -0.0",
        "123456789.25, 123456789.25",
        "1e20, 100000000000000000000.0",
        "1e21, 1.0E21",
        "2e23, 2.0E23",
        "0.30000000000000004, 0.30000000000000004",
        "1.7976931348623157E308, 1.7976931348623157E308",
        "NaN, NaN"
    })
    void writesPlainlyWherePeopleDo(double value, String expected) {
        assertThat(text(FloatText.PLAIN, value)).isEqualTo(expected);
    }

    @Test
    void agreesWithAnIndependentShortestPrinter() {
        Random random = new Random(1);
        for (int i = 0; i < 300_000; i++) {
            double value = switch (i % 6) {
                case 0 -> Double.longBitsToDouble(random.nextLong());
                case 1 -> random.nextDouble() * 1000;
                case 2 -> random.nextInt() / Math.pow(10, random.nextInt(12));
                case 3 -> (double) (random.nextLong() >> random.nextInt(64));
                case 4 -> Math.scalb(1.0 + random.nextInt(4), random.nextInt(2080) - 1060);
                default -> Math.nextUp(Math.pow(10, random.nextInt(600) - 300));
            };
            assertThat(text(FloatText.JAVA, value)).isEqualTo(DoubleToDecimal.toString(value));
            assertThat(Double.valueOf(text(FloatText.PLAIN, value)).equals(value))
                    .as("%s", value)
                    .isTrue();
        }
    }

    @Test
    void writesFloatsWithTheirOwnShortestDigits() {
        Random random = new Random(2);
        for (int i = 0; i < 200_000; i++) {
            float value = i % 2 == 0 ? Float.intBitsToFloat(random.nextInt() | 0x100) : random.nextInt(1 << 26) / 8f;
            Bytes out = new Bytes();
            FloatText.JAVA.writeFloat(out, value);
            assertThat(out).hasToString(FloatToDecimal.toString(value));
        }
    }

    private static String text(FloatText notation, double value) {
        Bytes out = new Bytes(0);
        notation.writeDouble(out, value);
        return out.toString();
    }
}
