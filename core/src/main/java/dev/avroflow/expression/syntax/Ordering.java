package dev.avroflow.expression.syntax;

/** An entry of an ORDER BY list. */
public record Ordering(Syntax syntax, boolean descending, boolean nullsFirst) {}
