package dev.avroflow.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.engine.Run;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.schema.Names;
import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.RandomSchemas;
import dev.avroflow.testing.Runs;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilerTest {
    @TempDir
    Path folder;

    private static List<FieldProfile> profile(Path file, int threads) {
        Profiler profiler = new Profiler();
        new Run(
                        Runs.from(file).withOutput(new PipelineSpec.Output(profiler, List.of())),
                        RunSettings.defaults().withThreads(threads))
                .execute();
        return profiler.fields();
    }

    private FieldProfile profileOf(String type, Object... values) throws IOException {
        return profile(Apache.write(folder.resolve("a.avro"), Apache.schema(type), Arrays.asList(values)), 2)
                .get(0);
    }

    private static long total(FieldProfile field) {
        return field.histogram().stream().mapToLong(FieldProfile.Bin::count).sum();
    }

    @Test
    void countsAreExactOnAnyNumberOfWorkers() throws IOException {
        Schema schema = Apache.row("id: 'long'", "third: ['null', 'double']", "word: 'string'");
        Path file = Apache.write(
                folder.resolve("a.avro"),
                schema,
                IntStream.range(0, 100_000)
                        .mapToObj(i -> Apache.record(
                                schema, (long) i, i % 4 == 0 ? null : (50_000 - i) / 3.0, "a longer word " + i % 1000))
                        .toList());
        List<FieldProfile> fields = profile(file, 1);
        assertThat(profile(file, 4)).isEqualTo(fields);
        assertThat(fields.get(0).distinct().getAsLong()).isBetween(95_000L, 100_000L);
        assertThat(fields.get(0).histogram())
                .hasSize(13)
                .startsWith(new FieldProfile.Bin("0", 8192), new FieldProfile.Bin("8192", 8192));
        assertThat(List.of(fields.get(1).nulls(), fields.get(1).values(), total(fields.get(1))))
                .containsExactly(25_000L, 75_000L, 75_000L);
        assertThat(fields.get(2).distinct().getAsLong()).isBetween(960L, 1040L);
        assertThat(fields.get(2).max()).contains("a longer word 999");
    }

    @Test
    void extremesAreExact() throws IOException {
        FieldProfile longs = profileOf("'long'", Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE - 1);
        assertThat(List.of(longs.min().orElseThrow(), longs.max().orElseThrow()))
                .containsExactly("-9223372036854775808", "9223372036854775807");
        FieldProfile doubles = profileOf(
                "'double'",
                Double.NaN,
                -Double.MAX_VALUE,
                -Double.MIN_VALUE,
                Double.MAX_VALUE,
                Double.POSITIVE_INFINITY);
        assertThat(doubles.max()).contains("Infinity");
        assertThat(total(doubles)).isEqualTo(3);
        BigInteger huge = BigInteger.TEN.pow(30).negate();
        FieldProfile decimals = profileOf(
                Schemas.decimal(40, 2).toString(),
                ByteBuffer.wrap(new byte[] {5}),
                ByteBuffer.wrap(huge.toByteArray()),
                ByteBuffer.wrap(new byte[] {0, 5}));
        assertThat(List.of(decimals.min().orElseThrow(), decimals.max().orElseThrow()))
                .containsExactly(new BigDecimal(huge, 2).toPlainString(), "0.05");
        assertThat(decimals.distinct()).hasValue(2);
        assertThat(profileOf("'string'", "é".repeat(1000)).max()).contains("é".repeat(128) + "…");
        assertThat(profileOf("'int'").min()).isEmpty();
    }

    @Test
    void anySchemaHasAProfileThatAddsUp() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            Schema schema = RandomSchemas.record(seed);
            List<FieldProfile> fields =
                    profile(Apache.write(folder.resolve("a.avro"), schema, RandomData.of(schema, 40, seed)), 2);
            for (FieldProfile field : fields) {
                if (Names.isLegal(field.path())) {
                    assertThat(field.values() + field.nulls()).isEqualTo(40);
                }
                if (field.measure() == FieldProfile.Measure.CATEGORY
                        || field.measure() == FieldProfile.Measure.LENGTH) {
                    assertThat(total(field)).isEqualTo(field.values());
                }
            }
        }
    }
}
