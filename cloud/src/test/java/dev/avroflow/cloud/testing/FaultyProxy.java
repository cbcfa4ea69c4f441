package dev.avroflow.cloud.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.avroflow.storage.transfer.Transfers;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes HTTP requests on to a port on loopback, one for each connection, and spoils those that a test chooses. */
public final class FaultyProxy implements AutoCloseable {
    /** What becomes of a request. */
    public enum Fault {
        NONE,
        /** It is answered with S3's 503 SlowDown. */
        THROTTLED,
        /** The connection closes before the server gets it. */
        DROPPED,
        /** The server acts on it, and the connection closes instead of the answer. */
        UNANSWERED,
        /** The connection closes after 20,000 bytes of the answer. */
        CUT
    }

    private static final String SLOW_DOWN =
            "<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>";

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requests = Collections.synchronizedList(new ArrayList<>());
    private final int serverPort;
    private volatile Function<String, Fault> faults = request -> Fault.NONE;

    public FaultyProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> serve(client));
            }
        });
    }

    public String endpoint() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** Chooses the fault from now on, by a request's first line and headers, and forgets earlier requests. */
    public void spoil(Function<String, Fault> chosen) {
        requests.clear();
        faults = chosen;
    }

    /** The first line and headers of each request since {@link #spoil}. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void serve(Socket client) throws IOException {
        try (client) {
            InputStream in = new BufferedInputStream(client.getInputStream());
            String head = headOf(in);
            requests.add(head);
            Fault fault = faults.apply(head);
            if (fault == Fault.DROPPED) {
                return;
            }
            if (head.contains("100-continue")) {
                client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
            }
            Matcher length = Pattern.compile("(?i)content-length: (\\d+)").matcher(head);
            byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
            byte[] answer = fault == Fault.THROTTLED
                    ? ("HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Length: " + SLOW_DOWN.length()
                                    + "\r\n\r\n" + SLOW_DOWN)
                            .getBytes(US_ASCII)
                    : answerTo(head, body);
            int sent = fault == Fault.UNANSWERED
                    ? 0
                    : fault == Fault.CUT ? Math.min(20_000, answer.length) : answer.length;
            client.getOutputStream().write(answer, 0, sent);
        }
    }

    private byte[] answerTo(String head, byte[] body) throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            String once = head.replaceAll("(?i)(connection|expect): .*\r\n", "")
                    .replaceFirst("\r\n", "\r\nConnection: close\r\n");
            server.getOutputStream().write(once.getBytes(ISO_8859_1));
            server.getOutputStream().write(body);
            return server.getInputStream().readAllBytes();
        }
    }

    private static String headOf(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private void inBackground(Transfers.Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // The client has gone, or the test is over.
            }
        });
    }
}
