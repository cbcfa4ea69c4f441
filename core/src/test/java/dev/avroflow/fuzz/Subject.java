package dev.avroflow.fuzz;

import java.io.IOException;

/** A parser to be fuzzed. Its class is public, and has a constructor that takes a folder for its files. */
public interface Subject {
    /** How an input that was not refused has fared. */
    enum Outcome {
        /** No other reader could judge it. */
        READ,
        /** Another reader gave the same records. */
        CONFIRMED
    }

    /** Reads an input. It may end in an {@code AvroflowException}; anything else that it throws is a fault. */
    interface Check {
        Outcome run(byte[] input) throws IOException;
    }

    /** A changed input, and how to read it. */
    @SuppressWarnings("ArrayRecordComponent") // Trials are never compared.
    record Trial(byte[] input, Check check) {}

    /** The number of trials at scale 1. */
    int trials();

    Trial next(Mutator mutator) throws IOException;
}
