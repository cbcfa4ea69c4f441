package dev.avroflow.avro.binary;

/** Bytes that are not Avro's encoding of the schema. Nothing after them in the block can be trusted. */
public final class Malformed extends RuntimeException {
    private final boolean cutShort;

    /** The problem is a clause without a full stop. */
    public Malformed(String problem) {
        this(problem, false);
    }

    Malformed(String problem, boolean cutShort) {
        super(problem, null, false, false);
        this.cutShort = cutShort;
    }

    /** The data ends inside a value. */
    public static Malformed pastTheEnd() {
        return new Malformed("a value runs past the end of the data", true);
    }

    /** Whether more data might have made it right. */
    public boolean isCutShort() {
        return cutShort;
    }
}
