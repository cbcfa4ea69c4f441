package dev.avroflow.studio;

import dev.avroflow.modules.Studio;
import dev.avroflow.studio.explore.WarmUp;
import dev.avroflow.studio.workspace.Workspace;
import java.nio.file.Path;
import java.util.Map;

/** Starts the studio for the command line. */
public final class StudioProvider implements Studio {
    @Override
    public Serving serve(Path folder, int port, Map<String, String> variables) {
        // Jetty looks its parts up through the thread, which does not know this module's class loader.
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(StudioProvider.class.getClassLoader());
        try {
            WarmUp.start();
            return new StudioServer(new Workspace(folder, variables), port);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }
}
