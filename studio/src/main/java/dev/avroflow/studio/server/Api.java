package dev.avroflow.studio.server;

/** The calls behind a screen. */
public interface Api extends AutoCloseable {
    void register(Routes routes);

    /** Stops any work in the background, when the studio ends. */
    @Override
    default void close() {}
}
