package dev.avroflow.cli.tools.rpc;

import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Protocol;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.ipc.HandshakeRequest;
import org.apache.avro.ipc.HandshakeResponse;
import org.apache.avro.ipc.MD5;
import org.apache.avro.util.ByteBufferInputStream;

/** {@code rpcprotocol}. A server that does not know a client's protocol answers the handshake with its own. */
public final class RpcProtocol extends Tool {
    public RpcProtocol() {
        super("rpcprotocol ADDRESS", "Print the protocol of an RPC server.");
    }

    @Override
    protected int run(Call call) throws IOException {
        URI address = Endpoints.address(call.arguments().expect(1, 1).get(0));
        call.console().print(Endpoints.ask(address, server -> {
            MD5 unknown = new MD5(new byte[16]);
            ByteArrayOutputStream hello = new ByteArrayOutputStream();
            new GenericDatumWriter<>(HandshakeRequest.getClassSchema())
                    .write(
                            new HandshakeRequest(unknown, null, unknown, null),
                            EncoderFactory.get().directBinaryEncoder(hello, null));
            InputStream reply =
                    new ByteBufferInputStream(server.transceive(List.of(ByteBuffer.wrap(hello.toByteArray()))));
            GenericRecord handshake = new GenericDatumReader<GenericRecord>(HandshakeResponse.getClassSchema())
                    .read(null, DecoderFactory.get().binaryDecoder(reply, null));
            return Protocol.parse(String.valueOf(handshake.get("serverProtocol")))
                            .toString(true) + "\n";
        }));
        return 0;
    }
}
