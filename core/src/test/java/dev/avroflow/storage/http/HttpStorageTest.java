package dev.avroflow.storage.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.avroflow.config.Endpoint;
import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import dev.avroflow.storage.FileSeries;
import dev.avroflow.storage.InputFile;
import dev.avroflow.storage.Storages;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import dev.avroflow.testing.RandomData;
import dev.avroflow.testing.Runs;
import java.io.BufferedReader;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpStorageTest {
    private static final byte[] LARGE = random(300_000, 1);

    private final List<HttpServer> servers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path folder;

    private static byte[] random(int size, long seed) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
        threads.shutdownNow();
    }

    private String serve(HttpHandler handler) throws IOException {
        return serve(HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0), handler);
    }

    private String serve(HttpServer server, HttpHandler handler) {
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                handler.handle(exchange);
            }
        });
        server.start();
        servers.add(server);
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    /** Answers in one of the styles ranges, plain and chunked. */
    private static void send(HttpExchange exchange, byte[] content, String style) throws IOException {
        String range = exchange.getRequestHeaders().getFirst("Range");
        int from = 0;
        int to = content.length;
        if (style.equals("ranges") && range != null) {
            String[] ends = range.substring("bytes=".length()).split("-", -1);
            from = Integer.parseInt(ends[0]);
            to = ends[1].isEmpty() ? to : Integer.parseInt(ends[1]) + 1;
            exchange.getResponseHeaders().set("ETag", "\"" + Arrays.hashCode(content) + "\"");
            exchange.getResponseHeaders().set("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + content.length);
            exchange.sendResponseHeaders(from < content.length ? 206 : 416, from < content.length ? to - from : -1);
        } else {
            exchange.sendResponseHeaders(200, style.equals("chunked") ? 0 : content.length == 0 ? -1 : content.length);
        }
        exchange.getResponseBody().write(content, from, to - from);
    }

    private static void redirect(HttpExchange exchange, String location) throws IOException {
        exchange.getResponseHeaders().set("Location", location);
        exchange.sendResponseHeaders(302, -1);
    }

    private static byte[] read(InputFile file, long offset) throws IOException {
        try (InputStream in = file.open(offset)) {
            return in.readAllBytes();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ranges", "plain", "chunked"})
    void anyOffsetOfAnySizeIsRead(String style) throws IOException {
        for (int size : List.of(0, 10, 65_536, LARGE.length)) {
            byte[] content = Arrays.copyOf(LARGE, size);
            InputFile file = Storages.files(serve(exchange -> send(exchange, content, style)) + "a b.bin")
                    .get(0);
            for (int offset : List.of(0, size / 10, size / 2, size)) {
                assertThat(read(file, offset)).isEqualTo(Arrays.copyOfRange(content, offset, size));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ranges", "plain", "chunked"})
    void dataAndSchemasAreReadBehindARedirect(String style) throws IOException {
        Schema schema = Apache.row("id: 'long'", "text: 'string'");
        Path file = Apache.write(folder.resolve("a.avro"), schema, RandomData.ordinary(schema, 20_000, 1));
        byte[] avro = Files.readAllBytes(file);
        String data = serve(exchange -> send(exchange, avro, style));
        String types = serve(exchange -> send(exchange, schema.toString().getBytes(UTF_8), style));
        String front = serve(exchange -> redirect(exchange, data + "elsewhere"));
        Runs.copy(Runs.at(front + "a.avro?version=[2]", "schema", types + "ids/1/schema"), folder.resolve("b.avro"));
        assertThat(Apache.records(folder.resolve("b.avro"))).isEqualTo(Apache.records(file));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ranges", "plain", "chunked"})
    void aFileThatChangesIsRefused(String style) throws IOException {
        AtomicReference<byte[]> content = new AtomicReference<>(LARGE);
        InputFile file = Storages.files(serve(exchange -> send(exchange, content.get(), style)) + "a")
                .get(0);
        content.set(random(LARGE.length, 2));
        for (long offset : List.of(0L, 200_000L)) {
            assertThatThrownBy(() -> read(file, offset)).hasMessageContaining("changed on the server");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Content-Length: 100,abc,broke off after 3 bytes",
        "Transfer-Encoding: chunked,3|abc|,broke off",
        "Server: old,abc,does not say where the file ends"
    })
    void aBodyThatMayBeCutIsRefused(String header, String body, String message) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Future<?> answered = threads.submit(() -> {
                while (!server.isClosed()) {
                    try (Socket client = server.accept()) {
                        new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
                                .lines()
                                .takeWhile(line -> !line.isEmpty())
                                .forEach(line -> {});
                        client.getOutputStream()
                                .write(("HTTP/1.1 200 OK|" + header + "||" + body)
                                        .replace("|", "\r\n")
                                        .getBytes(US_ASCII));
                    }
                }
                return true;
            });
            assertThatThrownBy(() -> Storages.files("http://127.0.0.1:" + server.getLocalPort() + "/a.csv"))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(message);
            answered.cancel(true);
        }
    }

    @ParameterizedTest
    @CsvSource({"ranges,true", "plain,true", "plain,false"})
    void aBusyServerAndABrokenDownloadAreTriedAgain(String style, boolean stamped) throws IOException {
        AtomicInteger requests = new AtomicInteger();
        String url = serve(exchange -> {
            int number = requests.getAndIncrement();
            if (number == 0) {
                exchange.sendResponseHeaders(429, -1);
                return;
            }
            if (stamped) {
                exchange.getResponseHeaders().set("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT");
            }
            if (number == 2) {
                OutputStream body = exchange.getResponseBody();
                exchange.setStreams(null, new FilterOutputStream(body) {
                    @Override
                    public void write(byte[] bytes, int start, int length) throws IOException {
                        body.write(bytes, start, length / 2);
                        body.flush();
                        throw new IOException("cut");
                    }
                });
            }
            send(exchange, LARGE, style);
        });
        InputFile file = Storages.files(url + "a").get(0);
        if (stamped) {
            assertThat(read(file, 0)).isEqualTo(LARGE);
            assertThat(requests).hasValue(4);
        } else {
            assertThatThrownBy(() -> read(file, 0)).hasMessageContaining("neither ETag nor Last-Modified");
        }
    }

    @Test
    void httpsNeedsATrustedCertificate() throws Exception {
        Path store = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-keystore", store.toString()));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -storepass unused -dname CN=test -ext san=ip:127.0.0.1".split(" ", -1)));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "unused".toCharArray());
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, "unused".toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        String url = serve(server, exchange -> send(exchange, LARGE, "ranges")).replace("http:", "https:") + "a";

        assertThatThrownBy(() -> Storages.files(url)).hasMessageContaining("certificate is not trusted");
        SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
        HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
        try {
            assertThat(read(
                            new FileSeries()
                                    .add(Storages.files(url).get(0).handle().orElseThrow()),
                            0))
                    .isEqualTo(LARGE);
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
        }
    }

    @Test
    void aLoginGoesToItsOwnServerOnlyAndIntoNoMessage() throws IOException {
        List<String> logins = Collections.synchronizedList(new ArrayList<>());
        String other = serve(exchange -> {
            logins.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            exchange.sendResponseHeaders(403, -1);
        });
        String own = serve(exchange -> {
            logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
            redirect(exchange, exchange.getRequestURI().getPath().equals("/a") ? "b" : other);
        });
        assertThatThrownBy(() -> Storages.files(own.replace("//", "//ann:s%2Fcr@t@") + "a?auth=hidden"))
                .hasMessageStartingWith("Cannot read " + own + "a: the server answers with status 403");
        String basic = "Basic " + Base64.getEncoder().encodeToString("ann:s/cr@t".getBytes(UTF_8));
        assertThat(logins).containsExactly(basic, basic, "null");
        assertThat(Endpoint.of("https://token@host.example/a?auth=hidden&v=2"))
                .hasToString("https://***@host.example/a?auth=***&v=2");
    }

    @Test
    void whatCannotBeDoneIsNamed() throws IOException {
        String url = serve(exchange -> {
            switch (exchange.getRequestURI().getPath()) {
                case "/loop" -> redirect(exchange, "/loop");
                case "/local" -> redirect(exchange, folder.toUri().toString());
                default -> exchange.sendResponseHeaders(404, -1);
            }
        });
        assertThatThrownBy(() -> Storages.files(url + "absent")).hasMessageContaining("404 (no such file)");
        assertThatThrownBy(() -> Storages.files(url + "loop")).hasMessageContaining("more than 10 times");
        assertThatThrownBy(() -> Storages.files(url + "local")).hasMessageContaining("not followed");
        assertThatThrownBy(() -> Storages.files(url + "folder/")).hasMessageContaining("no folders");
        assertThatThrownBy(() -> Runs.copy(Project.ORDERS, url + "a.avro"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("read only");
    }
}
