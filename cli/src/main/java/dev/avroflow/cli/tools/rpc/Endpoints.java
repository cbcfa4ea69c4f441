package dev.avroflow.cli.tools.rpc;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.avroflow.error.DataException;
import dev.avroflow.error.UsageException;
import dev.avroflow.schema.SchemaText;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.avro.ipc.HandshakeMatch;
import org.apache.avro.ipc.HandshakeRequest;
import org.apache.avro.ipc.HandshakeResponse;
import org.apache.avro.ipc.Ipc;
import org.apache.avro.ipc.MD5;
import org.apache.avro.ipc.Responder;
import org.apache.avro.ipc.SaslSocketServer;
import org.apache.avro.ipc.Transceiver;
import org.apache.avro.util.ClassSecurityValidator;

/** The two ends of a connection, at an {@code http://} or {@code avro://} address. */
final class Endpoints {
    private static final int LARGEST_REQUEST = 64 << 20;

    /** A server that is listening. */
    record Listener(int port, Runnable stop) {}

    /** What a client does once it is connected. */
    @FunctionalInterface
    interface Exchange {
        String with(Transceiver server) throws Exception;
    }

    // Apache's library loads only classes that it is told to trust, even those of its own handshake.
    static {
        Set<Class<?>> handshake =
                Set.of(HandshakeRequest.class, HandshakeResponse.class, HandshakeMatch.class, MD5.class);
        ClassSecurityValidator.setGlobal(
                ClassSecurityValidator.composite(ClassSecurityValidator.getGlobal(), handshake::contains));
    }

    private Endpoints() {}

    static URI address(String text) {
        try {
            URI uri = new URI(text);
            boolean known = "http".equals(uri.getScheme()) || ("avro".equals(uri.getScheme()) && uri.getPort() >= 0);
            if (known && uri.getHost() != null && uri.getPort() <= 0xffff) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Refused below, like any other text that is no address.
        }
        throw new UsageException("'" + text + "' is not an address. Give http://HOST:PORT/ or avro://HOST:PORT.");
    }

    static String ask(URI address, Exchange exchange) {
        try (Transceiver server = Ipc.createTransceiver(address)) {
            return exchange.with(server);
        } catch (Exception e) {
            throw new DataException("The call to " + address + " failed: " + SchemaText.reason(e), e);
        }
    }

    /** Listens on the address's own host only. */
    static Listener listen(URI address, Responder responder) {
        InetSocketAddress socket = new InetSocketAddress(address.getHost(), Math.max(0, address.getPort()));
        try {
            if (address.getScheme().equals("avro")) {
                SaslSocketServer server = new SaslSocketServer(responder, socket);
                server.start();
                return new Listener(server.getPort(), server::close);
            }
            HttpServer server = HttpServer.create(socket, 0);
            server.createContext("/", exchange -> answer(exchange, responder));
            server.start();
            return new Listener(server.getAddress().getPort(), () -> server.stop(0));
        } catch (IOException e) {
            throw DataException.cannot("listen at " + address, e);
        }
    }

    /** Each body is a run of buffers, each after its length, up to an empty one. */
    private static void answer(HttpExchange exchange, Responder responder) throws IOException {
        try (exchange) {
            DataInputStream in = new DataInputStream(exchange.getRequestBody());
            List<ByteBuffer> request = new ArrayList<>();
            long total = 0;
            for (int length = in.readInt(); length != 0; length = in.readInt()) {
                total += length;
                if (length < 0 || total > LARGEST_REQUEST) {
                    exchange.sendResponseHeaders(HttpURLConnection.HTTP_ENTITY_TOO_LARGE, -1);
                    return;
                }
                request.add(ByteBuffer.wrap(in.readNBytes(length)));
            }
            List<ByteBuffer> response = responder.respond(request);
            exchange.getResponseHeaders().set("Content-Type", "avro/binary");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
            DataOutputStream out = new DataOutputStream(exchange.getResponseBody());
            for (ByteBuffer buffer : response) {
                out.writeInt(buffer.remaining());
                Channels.newChannel(out).write(buffer);
            }
            out.writeInt(0);
        }
    }
}
