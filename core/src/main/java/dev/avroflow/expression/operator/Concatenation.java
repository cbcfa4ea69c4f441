package dev.avroflow.expression.operator;

import dev.avroflow.batch.BytesVector;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.expression.term.Computed;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the text of scalars. */
public final class Concatenation {
    private Concatenation() {}

    /** {@code ||}, which is null if any operand is, and joins bytes as bytes. */
    static Term strict(List<Term> operands) {
        boolean binary = operands.stream().allMatch(operand -> Types.isBinary(operand.kind()));
        List<Term> parts = binary ? operands : spelled(operands);
        return Computed.byRow(
                binary ? Types.BYTES : Types.STRING,
                parts,
                (inputs, row, result) -> join(null, inputs, 0, row, result));
    }

    /** The values that are not null, with the separator between them. */
    public static Term separated(Term separator, List<Term> values) {
        List<Term> parts = new ArrayList<>(List.of(separator));
        parts.addAll(spelled(values));
        return Computed.byRowWithNulls(
                Types.orNull(Types.STRING, separator.nullable()), parts, (inputs, row, result) -> {
                    if (inputs[0].isNull(row)) {
                        result.setNull(row);
                    } else {
                        join((BytesVector) inputs[0], inputs, 1, row, result);
                    }
                });
    }

    private static List<Term> spelled(List<Term> values) {
        return values.stream().map(Coercions::spelled).toList();
    }

    private static void join(@Nullable BytesVector separator, Vector[] parts, int first, int row, Vector result) {
        Bytes heap = ((BytesVector) result).heap();
        int start = heap.length();
        boolean follows = false;
        for (int i = first; i < parts.length; i++) {
            if (!parts[i].isNull(row)) {
                BytesVector part = (BytesVector) parts[i];
                if (follows && separator != null) {
                    heap.put(separator.array(), separator.start(row), separator.length(row));
                }
                heap.put(part.array(), part.start(row), part.length(row));
                follows = true;
            }
        }
        ((BytesVector) result).setFrom(row, start);
    }
}
