package dev.avroflow.jdbc.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A throw-away database server on loopback, in a temporary folder. It stops when closed or when the JVM ends. */
public abstract class Server implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final Path folder;
    private final String account;
    private final int port;
    private final AtomicInteger databases = new AtomicInteger();
    private Process process;

    /** The account is the one to run as when this process is root, which the servers refuse to be. */
    Server(String account) throws IOException {
        this.account = System.getProperty("user.name").equals("root") ? account : null;
        folder = Files.createTempDirectory("avroflow-" + account);
        if (this.account != null) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(account));
        }
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public int port() {
        return port;
    }

    /** The JDBC URL of a database, with the name of a user who may do anything and needs no password. */
    public abstract String url(String database);

    abstract String firstDatabase();

    /** Makes an empty database and gives its JDBC URL. */
    public String newDatabase() {
        String name = "db" + databases.incrementAndGet();
        try (Connection connection = DriverManager.getConnection(url(firstDatabase()));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return url(name);
    }

    /** Finds a program on the PATH or in one of some other folders. */
    static Optional<Path> find(String program, Stream<Path> elsewhere) {
        return Stream.concat(
                        Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                                .map(Path::of),
                        elsewhere)
                .map(place -> place.resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Runs the command that makes the data folder, starts the server and waits until it answers. */
    final void start(List<String> setUp, List<String> serve) throws IOException, InterruptedException {
        if (launch(setUp).waitFor() != 0) {
            throw failure(null);
        }
        process = launch(serve);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                DriverManager.getConnection(url(firstDatabase())).close();
                return;
            } catch (SQLException e) {
                if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                    throw failure(e);
                }
                Thread.sleep(50);
            }
        }
    }

    private Process launch(List<String> command) throws IOException {
        List<String> whole = new ArrayList<>();
        if (account != null) {
            whole.addAll(List.of("setpriv", "--reuid=" + account, "--regid=" + account, "--clear-groups"));
        }
        whole.addAll(command);
        return new ProcessBuilder(whole)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private IOException failure(SQLException cause) throws IOException {
        return new IOException("The server did not start:\n" + Files.readString(folder.resolve("log")), cause);
    }

    /** The signal that stops the server without waiting for its clients. */
    abstract String stopSignal();

    @Override
    public synchronized void close() {
        try {
            if (process != null && process.isAlive()) {
                new ProcessBuilder("sh", "-c", "kill -s " + stopSignal() + " " + process.pid())
                        .start()
                        .waitFor();
                process.waitFor();
            }
            if (Files.exists(folder)) {
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.deleteIfExists(file);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
