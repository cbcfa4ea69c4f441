package dev.avroflow.jdbc.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A throw-away MariaDB. Its superuser is {@code root}. */
public final class MariaDbServer extends Server {
    private MariaDbServer() throws IOException {
        super("mysql");
    }

    /** The path of one of MariaDB's programs, if it is installed. */
    public static Optional<Path> program(String name) {
        return find(name, Stream.of(Path.of("/usr/sbin")));
    }

    /** Starts a server with settings such as {@code "sql-mode="}. */
    public static MariaDbServer start(String... settings) throws IOException, InterruptedException {
        MariaDbServer server = new MariaDbServer();
        List<String> common = List.of(
                "--no-defaults",
                "--datadir=" + server.folder.resolve("data"),
                "--innodb-log-file-size=16M",
                "--skip-name-resolve");
        List<String> setUp = new ArrayList<>(common);
        setUp.add(0, program("mariadb-install-db").orElseThrow().toString());
        setUp.addAll(List.of("--auth-root-authentication-method=normal", "--skip-test-db"));
        List<String> serve = new ArrayList<>(common);
        serve.add(0, program("mariadbd").orElseThrow().toString());
        serve.addAll(List.of(
                "--bind-address=127.0.0.1", "--port=" + server.port(), "--socket=" + server.folder.resolve("socket")));
        Arrays.stream(settings).forEach(setting -> serve.add("--" + setting));
        server.start(setUp, serve);
        return server;
    }

    @Override
    public String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port() + "/" + database + "?user=root&sslMode=disable";
    }

    @Override
    String firstDatabase() {
        return "mysql";
    }

    @Override
    String stopSignal() {
        return "KILL";
    }
}
