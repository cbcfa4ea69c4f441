package dev.avroflow.jdbc.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A throw-away PostgreSQL. Its superuser is {@code postgres}. */
public final class PostgresServer extends Server {
    private PostgresServer() throws IOException {
        super("postgres");
    }

    /** The path of one of PostgreSQL's programs, such as psql, if it is installed. */
    public static Optional<Path> program(String name) {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        return find(
                name,
                Stream.ofNullable(versions)
                        .flatMap(Arrays::stream)
                        .sorted(Comparator.reverseOrder())
                        .map(version -> version.toPath().resolve("bin")));
    }

    /** Starts a server with settings such as {@code "fsync=off"}. */
    public static PostgresServer start(String... settings) throws IOException, InterruptedException {
        PostgresServer server = new PostgresServer();
        String data = server.folder.resolve("data").toString();
        List<String> serve = new ArrayList<>(List.of(
                program("postgres").orElseThrow().toString(),
                "-D",
                data,
                "-h",
                "127.0.0.1",
                "-p",
                Integer.toString(server.port()),
                "-k",
                ""));
        Arrays.stream(settings).forEach(setting -> serve.add("--" + setting));
        server.start(
                List.of(
                        program("initdb").orElseThrow().toString(),
                        "-D",
                        data,
                        "-U",
                        "postgres",
                        "-A",
                        "trust",
                        "-E",
                        "UTF8",
                        "--no-locale",
                        "--no-sync"),
                serve);
        return server;
    }

    @Override
    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port() + "/" + database + "?user=postgres";
    }

    @Override
    String firstDatabase() {
        return "postgres";
    }

    @Override
    String stopSignal() {
        return "QUIT";
    }
}
