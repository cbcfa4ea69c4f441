package dev.avroflow.cli.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.cli.Main;
import dev.avroflow.cli.console.Console;
import dev.avroflow.testing.Apache;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each side talks to the real avro-tools, on loopback. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RpcToolsTest {
    private static final String REQUEST = "{\"name\":\"Ann\"}";

    @TempDir
    Path folder;

    private Path protocol;

    /** A server that has said its port. */
    private record Server(String address, BufferedReader output, CompletableFuture<Integer> exit) {
        void assertReceivedOne() throws Exception {
            assertThat(exit.get(60, TimeUnit.SECONDS)).isZero();
            assertThat(output.readLine()).isEqualTo("hello\t" + REQUEST);
        }

        static Server start(String scheme, Function<OutputStream, Integer> program) throws IOException {
            PipedInputStream in = new PipedInputStream(1 << 16);
            PipedOutputStream out = new PipedOutputStream(in);
            CompletableFuture<Integer> exit =
                    CompletableFuture.supplyAsync(() -> program.apply(out), work -> new Thread(work).start());
            BufferedReader output = new BufferedReader(new InputStreamReader(in, UTF_8));
            return new Server(
                    scheme + "://127.0.0.1:" + output.readLine().substring("Port: ".length()) + "/", output, exit);
        }
    }

    @BeforeEach
    void writeProtocol() throws IOException {
        protocol = Files.writeString(folder.resolve("p.avpr"), """
                {"protocol": "Greeter", "messages": {"hello": {"request": [{"name": "name", "type": "string"}],
                  "response": {"type": "array", "items": "string"}}}}
                """);
    }

    private String[] receive(String scheme) {
        return new String[] {"rpcreceive", scheme + "://127.0.0.1:0/", protocol.toString(), "hello", "-data", "[\"Hi\"]"
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "avro"})
    void ourServerAnswersBothClients(String scheme) throws Exception {
        Server server = Server.start(
                scheme,
                out -> Main.run(
                        receive(scheme),
                        new Console(InputStream.nullInputStream(), out, OutputStream.nullOutputStream(), 0, 0)));
        assertThat(RealTools.assertSameOutput("rpcprotocol", server.address())
                        .ok()
                        .out())
                .contains("Greeter");
        assertThat(RealTools.run("rpcsend", server.address(), protocol, "hello", "-data", REQUEST)
                        .ok()
                        .out())
                .isEqualTo("[ \"Hi\" ]\n");
        server.assertReceivedOne();
    }

    // The HTTP server of avro-tools listens on every interface, so only its socket server is used.
    @Test
    void ourClientCallsTheirServer() throws Exception {
        Server server = Server.start(
                "avro",
                out -> RealTools.start(
                        InputStream.nullInputStream(),
                        new PrintStream(out, true, UTF_8),
                        new PrintStream(OutputStream.nullOutputStream(), true, UTF_8),
                        (Object[]) receive("avro")));
        Schema request = Apache.row("name: 'string'");
        Path file = Apache.write(folder.resolve("request.avro"), request, List.of(Apache.record(request, "Ann")));
        assertThat(Cli.run("rpcsend", server.address(), protocol, "hello", "-file", file)
                        .ok()
                        .out())
                .isEqualTo("[ \"Hi\" ]\n");
        server.assertReceivedOne();
    }

    @Test
    void mistakesAreNamedBeforeAnythingListens() {
        String address = "http://127.0.0.1:0/";
        assertThat(Cli.run("rpcreceive", address, protocol, "helo", "-data", "[]")
                        .err())
                .contains("Did you mean 'hello'?");
        assertThat(Cli.run("rpcreceive", address, protocol, "hello", "-data", "7")
                        .err())
                .contains("no value of the message's type");
        assertThat(Cli.run("rpcreceive", "nowhere", protocol, "hello", "-data", "[]")
                        .err())
                .contains("is not an address");
    }
}
