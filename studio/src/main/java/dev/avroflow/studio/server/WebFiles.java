package dev.avroflow.studio.server;

import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the page's own files, and its library from a WebJar. */
final class WebFiles {
    private static final String OWN = "/dev/avroflow/studio/web/";
    private static final String LIBRARIES = "webjars/";
    private static final Pattern NAME = Pattern.compile("(?:\\w[\\w.-]*+/)*+\\w[\\w.-]*\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private WebFiles() {}

    static void serve(Context request, String path) throws IOException {
        Matcher name = NAME.matcher(path);
        String resource = (path.startsWith(LIBRARIES) ? "/META-INF/resources/" : OWN) + path;
        try (InputStream in = name.matches() ? WebFiles.class.getResourceAsStream(resource) : null) {
            if (in == null) {
                throw new NotFoundResponse();
            }
            request.contentType(TYPES.get(name.group(1)) + "; charset=utf-8").result(in.readAllBytes());
        }
    }
}
