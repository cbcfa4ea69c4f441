package dev.avroflow.testing;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;

/** Seeded random values for a schema, as Apache Avro's generic data with logical types raw. */
public final class RandomData {
    private static final String[] WORDS = {
        "",
        "a",
        "null",
        "0042",
        " padded ",
        "Zürich",
        "東京",
        "😀",
        "two\nlines",
        "cr\r\n",
        "say \"hi\"",
        "a,b;c\td",
        "back\\slash",
        "=1+1",
        "'; --",
        "\u001f",
        "a rather longer run of plain words"
    };
    private static final long FIRST_SECOND = -62_135_596_800L;
    private static final long LAST_SECOND = 253_402_300_799L;

    private final Random random;
    private final boolean extremes;

    private RandomData(long seed, boolean extremes) {
        this.random = new Random(seed * 104_729 + 7);
        this.extremes = extremes;
    }

    /** Values that include NaN, infinities, -0.0, U+0000 and dates far outside the years 1 to 9999. */
    public static List<Object> of(Schema schema, int count, long seed) {
        return new RandomData(seed, true).values(schema, count);
    }

    /** Values without those, which not every database can hold. */
    public static List<Object> ordinary(Schema schema, int count, long seed) {
        return new RandomData(seed, false).values(schema, count);
    }

    private List<Object> values(Schema schema, int count) {
        return IntStream.range(0, count).mapToObj(i -> value(schema, 0)).toList();
    }

    private Object value(Schema schema, int depth) {
        String logical = String.valueOf(schema.getProp("logicalType"));
        int items = depth > 5 ? 0 : random.nextInt(4);
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT -> (int) whole(logical, 32);
            case LONG -> whole(logical, 64);
            case FLOAT -> (float) floating(true);
            case DOUBLE -> floating(false);
            case STRING -> logical.equals("uuid") ? new UUID(random.nextLong(), random.nextLong()).toString() : text();
            case BYTES ->
                logical.equals("big-decimal")
                        ? new Conversions.BigDecimalConversion()
                                .toBytes(new BigDecimal(unscaled(30), random.nextInt(12)), schema, null)
                        : ByteBuffer.wrap(
                                logical.equals("decimal") ? unscaled(schema).toByteArray() : bytes(random.nextInt(12)));
            case FIXED ->
                logical.equals("decimal")
                        ? new Conversions.DecimalConversion()
                                .toFixed(
                                        new BigDecimal(unscaled(schema), (int) schema.getObjectProp("scale")),
                                        schema,
                                        LogicalTypes.fromSchema(schema))
                        : new GenericData.Fixed(
                                schema,
                                logical.equals("duration") && !extremes
                                        ? smallDuration()
                                        : bytes(schema.getFixedSize()));
            case ENUM -> new GenericData.EnumSymbol(schema, pick(schema.getEnumSymbols()));
            case UNION -> depth > 5 && schema.isNullable() ? null : value(pick(schema.getTypes()), depth);
            case ARRAY ->
                IntStream.range(0, items)
                        .mapToObj(i -> value(schema.getElementType(), depth + 1))
                        .toList();
            case MAP -> {
                Map<String, Object> map = new LinkedHashMap<>();
                IntStream.range(0, items).forEach(i -> map.put(text(), value(schema.getValueType(), depth + 1)));
                yield map;
            }
            case RECORD -> {
                GenericData.Record record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), value(field.schema(), depth + 1)));
                yield record;
            }
        };
    }

    private long whole(String logical, int bits) {
        long perSecond = logical.endsWith("millis") ? 1_000 : 1_000_000;
        if (logical.startsWith("time-")) {
            return random.nextLong(86_400 * perSecond);
        }
        boolean calendar = logical.equals("date") || (logical.contains("timestamp") && !logical.endsWith("nanos"));
        if (calendar && !(extremes && random.nextInt(8) == 0)) {
            long second = random.nextLong(FIRST_SECOND, LAST_SECOND);
            return logical.equals("date")
                    ? Math.floorDiv(second, 86_400)
                    : second * perSecond + (random.nextBoolean() ? 0 : random.nextLong(perSecond));
        }
        long extreme = random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE;
        return random.nextInt(12) == 0 ? extreme >> (64 - bits) : random.nextLong() >> (63 - random.nextInt(bits));
    }

    private double floating(boolean narrow) {
        double value = switch (random.nextInt(4)) {
            case 0 -> narrow ? Float.intBitsToFloat(random.nextInt()) : Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextInt(200_000) / 100.0 - 1000;
            case 2 -> pick(List.of(0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e10));
            default -> random.nextGaussian();
        };
        boolean special = !Double.isFinite(value) || value == 0;
        return special && !extremes ? 0 : Double.isNaN(value) ? Double.NaN : value;
    }

    private String text() {
        String word = WORDS[random.nextInt(WORDS.length)];
        return switch (random.nextInt(20)) {
            case 0 -> extremes ? word + "\0" : word;
            case 1 -> word.repeat(random.nextInt(30));
            case 2, 3, 4 -> word + WORDS[random.nextInt(WORDS.length)];
            default -> word;
        };
    }

    private BigInteger unscaled(Schema decimal) {
        return unscaled((int) decimal.getObjectProp("precision"));
    }

    private BigInteger unscaled(int precision) {
        BigInteger size = new BigInteger(200, random).mod(BigInteger.TEN.pow(1 + random.nextInt(precision)));
        return random.nextBoolean() ? size : size.negate();
    }

    private byte[] smallDuration() {
        return ByteBuffer.allocate(12)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(random.nextInt(100))
                .putInt(random.nextInt(100))
                .putInt(random.nextInt(1 << 30))
                .array();
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
