package dev.avroflow.cli.tools.rpc;

import dev.avroflow.cli.tools.Call;
import java.io.IOException;
import java.net.URI;
import org.apache.avro.Protocol;
import org.apache.avro.ipc.generic.GenericRequestor;

/** {@code rpcsend}. */
public final class RpcSend extends MessageTool {
    public RpcSend() {
        super("rpcsend", "Send one RPC message, and print the response.");
    }

    @Override
    int run(Call call, URI address, Protocol protocol, Protocol.Message message) throws IOException {
        Object request = value(call, message.getRequest());
        call.console().print(Endpoints.ask(address, server -> {
            Object response = new GenericRequestor(protocol, server, inertData()).request(message.getName(), request);
            return json(message.getResponse(), response, true) + "\n";
        }));
        return 0;
    }
}
