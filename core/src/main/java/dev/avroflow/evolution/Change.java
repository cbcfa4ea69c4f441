package dev.avroflow.evolution;

/**
 * One difference between two schemas.
 *
 * @param path where it is, as an expression would spell it; {@code $} for the whole
 * @param advice how to make it compatible, or what to be aware of; may be empty
 */
public record Change(String path, String description, Compatibility compatibility, String advice) {}
