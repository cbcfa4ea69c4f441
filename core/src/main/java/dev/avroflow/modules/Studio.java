package dev.avroflow.modules;

import java.nio.file.Path;
import java.util.Map;

/** The browser studio, which the module {@code studio} provides. */
public interface Studio {
    /**
     * Serves a folder on the loopback address.
     *
     * @param port 0 for any free one
     * @param variables all that pipelines may read as {@code ${env.NAME}}
     */
    Serving serve(Path folder, int port, Map<String, String> variables);

    /** A studio that is listening. Closing it cancels its runs. */
    interface Serving extends AutoCloseable {
        /** The address to open, with the token. */
        String link();

        @Override
        void close();
    }
}
