package dev.avroflow.cli.tools.rpc;

import dev.avroflow.cli.tools.Call;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Protocol;
import org.apache.avro.ipc.generic.GenericResponder;

/** {@code rpcreceive}. */
public final class RpcReceive extends MessageTool {
    /** Apache's socket server does not tell when a response has left. */
    private static final int LINGER_MILLIS = 1000;

    public RpcReceive() {
        super("rpcreceive", "Wait for one RPC message, print it and answer it.");
    }

    @Override
    int run(Call call, URI address, Protocol protocol, Protocol.Message expected) throws IOException {
        Object response = value(call, expected.getResponse());
        BlockingQueue<String> received = new LinkedBlockingQueue<>();
        Endpoints.Listener listener = Endpoints.listen(address, new GenericResponder(protocol, inertData()) {
            @Override
            public Object respond(Protocol.Message message, Object request) throws IOException {
                if (!message.equals(expected)) {
                    received.add(
                            "Expected message '" + expected.getName() + "' but received '" + message.getName() + "'.");
                    throw new IllegalArgumentException("Unexpected message.");
                }
                received.add(message.getName() + "\t" + json(message.getRequest(), request, false));
                return response;
            }
        });
        try {
            call.console().print("Port: " + listener.port() + "\n");
            for (String line = received.take();
                    line != null;
                    line = received.poll(LINGER_MILLIS, TimeUnit.MILLISECONDS)) {
                call.console().print(line + "\n");
            }
            call.console().tell("Closing server.");
            return 0;
        } catch (InterruptedException e) {
            throw new CancellationException();
        } finally {
            listener.stop().run();
        }
    }
}
