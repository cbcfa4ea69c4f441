package dev.avroflow.parquet.layout;

/** How a column's values stand for those of an Avro type. */
public enum Coding {
    /** There are none. */
    NULL,
    /** Booleans, integers, dates and times, as they are. */
    INTEGER,
    UNSIGNED_INT,
    UNSIGNED_LONG,
    HALF_FLOAT,
    FLOAT,
    DOUBLE,
    /** Nanoseconds of the day, and a Julian day. */
    INT96,
    BYTES,
    TEXT,
    /** An enum's symbol as text. */
    SYMBOL,
    /** The digits of a decimal, as a number or in big-endian bytes. */
    DECIMAL,
    /** A decimal with a scale of its own, as text. */
    DECIMAL_TEXT,
    /** A whole record or collection in Avro's JSON encoding. */
    JSON
}
