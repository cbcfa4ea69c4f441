package dev.avroflow.storage;

/**
 * A file or a folder directly within a folder.
 *
 * @param size a file's bytes
 */
public record FolderEntry(String name, boolean isFolder, long size) {}
