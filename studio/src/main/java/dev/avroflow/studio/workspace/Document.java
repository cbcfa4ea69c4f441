package dev.avroflow.studio.workspace;

/**
 * A text file of the workspace.
 *
 * @param version stands for its content on disk, and must be given back to save over it
 */
public record Document(String path, String text, String version) {}
