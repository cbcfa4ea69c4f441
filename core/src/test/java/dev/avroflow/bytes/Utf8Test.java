package dev.avroflow.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
    private static final int[] EDGES = {
        0, 'a', 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xef, 0xf0, 0xf1,
        0xf4, 0xf5, 0xff
    };

    @Test
    void agreesWithTheJdkWhereverTheRangeLies() {
        Random random = new Random(4);
        int valid = 0;
        for (int i = 0; i < 200_000; i++) {
            Bytes text = new Bytes()
                    .put("x".repeat(random.nextInt(i % 10 == 0 ? 400 : 20)))
                    .put("é東😀".repeat(random.nextInt(2)));
            for (int n = random.nextInt(5); n > 0; n--) {
                text.put(EDGES[random.nextInt(EDGES.length)]);
            }
            text.put("y".repeat(random.nextInt(3) * 7));
            byte[] exact = text.toArray();
            boolean expected = Arrays.equals(new String(exact, UTF_8).getBytes(UTF_8), exact);
            // What follows the range must neither mend nor spoil it.
            text.put(0x80).put(0x80).put(0xff);

            assertThat(Utf8.isValid(text.array(), 0, exact.length))
                    .as(() -> HexFormat.of().formatHex(exact))
                    .isEqualTo(expected);
            valid += expected ? 1 : 0;
        }
        assertThat(valid).isBetween(20_000, 180_000);
    }

    @Test
    void refusesToEncodeHalfASurrogatePair() {
        assertThat(Utf8.encode("a😀")).hasSize(5);
        assertThatThrownBy(() -> Utf8.encode("a" + (char) 0xd83d)).hasMessageContaining("half of a surrogate pair");
        assertThatThrownBy(() -> Utf8.encode((char) 0xde00 + "a")).hasMessageContaining("half of a surrogate pair");
    }
}
