package dev.avroflow.infer;

import static java.util.Objects.requireNonNull;

import dev.avroflow.batch.LongVector;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.Notation;
import dev.avroflow.value.ScalarParser;
import dev.avroflow.value.ScalarParsers;
import java.util.EnumMap;
import java.util.Map;

/** A file's notation, with the parsers that decide whether a value is a date or a time. */
public final class Spelling {
    static final Spelling STANDARD = new Spelling(Notation.STANDARD);

    private static final int SHORTEST_ISO = "23:59:58".length();

    private final char decimalMark;
    private final boolean hasPatterns;
    private final Map<Candidate, ScalarParser> temporal = new EnumMap<>(Candidate.class);
    private final int ruledOut;

    /** A notation with a zone makes instants of timestamps that have none. */
    public Spelling(Notation notation) {
        decimalMark = notation.decimalMark();
        hasPatterns = notation.date() != null || notation.time() != null || notation.timestamp() != null;
        ruledOut = notation.zone() == null ? 0 : Candidate.LOCAL_MICROS.bit() | Candidate.LOCAL_NANOS.bit();
        for (Candidate candidate : Candidate.TEMPORAL) {
            ValueType type = ValueType.of(candidate.schema(0));
            ScalarParser parser = ScalarParsers.of(type, notation);
            boolean isoOnly = notation.pattern(type.kind()) == null;
            temporal.put(candidate, (text, start, length, into, row) -> {
                if (isoOnly && !looksLikeIso(text, start, length)) {
                    throw ScalarShape.misfit(text, start, length);
                }
                parser.parse(text, start, length, into, row);
            });
        }
    }

    char decimalMark() {
        return decimalMark;
    }

    ScalarParser parser(Candidate candidate) {
        return requireNonNull(temporal.get(candidate));
    }

    /** Those of the temporal candidates that hold the text. */
    int times(int candidates, byte[] text, int start, int length) {
        int holding = hasPatterns || looksLikeIso(text, start, length) ? candidates & Candidate.TIMES & ~ruledOut : 0;
        LongVector scratch = new LongVector(1);
        for (int left = holding; left != 0; left &= left - 1) {
            Candidate candidate = Candidate.first(left);
            try {
                parser(candidate).parse(text, start, length, scratch, 0);
            } catch (ValueException notThis) {
                holding &= ~candidate.bit();
            }
        }
        return holding;
    }

    // 12:30 may as well be a score, so a time needs its seconds.
    private static boolean looksLikeIso(byte[] text, int start, int length) {
        return length >= SHORTEST_ISO && (text[start + 4] == '-' || text[start + 2] == ':');
    }
}
