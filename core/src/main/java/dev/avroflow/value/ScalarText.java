package dev.avroflow.value;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.DoubleVector;
import dev.avroflow.batch.LongVector;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.schema.ValueType;
import java.util.Base64;
import java.util.List;

/** The one spelling of each scalar as text, without quotes or escapes. {@link ScalarParsers} reads it back. */
public final class ScalarText {
    private ScalarText() {}

    /** Writes values that are not null, of a kind that is not nested. */
    public static ValueAction<Bytes> writer(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN -> symbols(List.of("false", "true"));
            case ENUM -> symbols(type.value().getEnumSymbols());
            case INT, LONG -> (out, vector, row) -> Digits.write(out, ((LongVector) vector).get(row));
            case FLOAT ->
                (out, vector, row) -> FloatText.PLAIN.writeFloat(out, (float) ((DoubleVector) vector).get(row));
            case DOUBLE -> (out, vector, row) -> FloatText.PLAIN.writeDouble(out, ((DoubleVector) vector).get(row));
            case STRING, UUID_STRING, DATETIME_STRING ->
                (out, vector, row) -> {
                    BytesVector text = (BytesVector) vector;
                    out.put(text.array(), text.start(row), text.length(row));
                };
            case BYTES, FIXED ->
                (out, vector, row) -> out.put(Base64.getEncoder().encode(((BytesVector) vector).copyBytes(row)));
            case UUID_FIXED, DURATION ->
                (out, vector, row) -> out.put(JavaValues.get(type, vector, row).toString());
            case DECIMAL, BIG_DECIMAL -> (out, vector, row) -> Decimals.write(out, type, vector, row);
            case DATE -> (out, vector, row) -> TimeText.writeDate(out, ((LongVector) vector).get(row));
            case TIME ->
                (out, vector, row) -> TimeText.writeTime(
                        out, Times.checkTimeOfDay(type, ((LongVector) vector).get(row)), type.scale());
            case TIMESTAMP ->
                (out, vector, row) -> {
                    TimeText.writeDateTime(out, ((LongVector) vector).get(row), type.scale());
                    out.put('Z');
                };
            case LOCAL_TIMESTAMP ->
                (out, vector, row) -> TimeText.writeDateTime(out, ((LongVector) vector).get(row), type.scale());
            case NULL -> (out, vector, row) -> {};
            case RECORD, ARRAY, MAP, UNION -> throw new IllegalArgumentException("Not a scalar: " + type);
        };
    }

    /** One value as a string, for a message. */
    public static String of(ValueType type, Vector vector, int row) {
        Bytes text = new Bytes();
        writer(type).run(text, vector, row);
        return text.toString();
    }

    /** Writes the spelling at the position that a row holds. */
    public static ValueAction<Bytes> symbols(List<String> symbols) {
        Bytes[] spellings =
                symbols.stream().map(symbol -> new Bytes().put(symbol)).toArray(Bytes[]::new);
        return (out, vector, row) -> out.put(spellings[(int) ((LongVector) vector).get(row)]);
    }
}
