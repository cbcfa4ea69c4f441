package dev.avroflow.text;

/** Knows where a format's records end. One cutter serves one file, from its start to its end. */
public interface Cutter {
    /** How much of the text, which starts with a record, is whole records; 0 if not even the first is. */
    int cut(byte[] text, int length);

    /** Whether it can take over at the start of any record, and most lines start one. */
    default boolean resumesAtLines() {
        return true;
    }

    /** How many records have been cut off, or -1 if they are better known by their lines. */
    default long records() {
        return -1;
    }
}
