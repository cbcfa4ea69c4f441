package dev.avroflow;

import org.apache.avro.Schema;

/** Takes records one at a time. Implement {@link #write} to take a job's records into a program. */
@FunctionalInterface
public interface DataWriter extends AutoCloseable {
    /**
     * Hears the schema of the records to come, before the first of them, where a job knows it.
     *
     * @param schema their schema
     */
    default void expect(Schema schema) {}

    /**
     * Writes a record. The caller may change it afterwards.
     *
     * @param record the record
     */
    void write(Record record);

    /** Ends the writing after a failure, discarding what can be discarded. {@link #close} then does nothing more. */
    default void abort() {}

    /** Ends the writing, and makes the output complete and visible. */
    @Override
    default void close() {}
}
