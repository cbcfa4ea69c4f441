package dev.avroflow.cli.tools.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.cli.tools.schemas.Protocols;
import dev.avroflow.config.Option;
import dev.avroflow.config.Setting;
import dev.avroflow.error.Suggestions;
import dev.avroflow.error.UsageException;
import dev.avroflow.schema.SchemaText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Protocol;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.JsonEncoder;

/** A tool for one message of a protocol, with a value to send. */
abstract class MessageTool extends Tool {
    private static final Option DATA = Option.value("data", "JSON", "The value to send, in Avro's JSON encoding.");
    private static final Option FILE =
            Option.value("file", "FILE", "An Avro file whose first record is the value to send.");

    MessageTool(String name, String summary) {
        super(name + " ADDRESS PROTOCOL MESSAGE (-data JSON | -file FILE)", summary, DATA, FILE);
    }

    abstract int run(Call call, URI address, Protocol protocol, Protocol.Message message) throws IOException;

    @Override
    protected final int run(Call call) throws IOException {
        List<String> operands = call.arguments().expect(3, 3);
        URI address = Endpoints.address(operands.get(0));
        Protocol protocol = Protocols.read(call.file(operands.get(1)));
        Protocol.Message message = protocol.getMessages().get(operands.get(2));
        if (message == null) {
            throw new UsageException(
                    "The protocol " + protocol.getName() + " has no message '" + operands.get(2) + "'. "
                            + Suggestions.didYouMean(
                                    operands.get(2), protocol.getMessages().keySet()));
        }
        return run(call, address, protocol, message);
    }

    /** A data model that loads no class, whatever a schema's properties name: only Apache's fast reader would. */
    static GenericData inertData() {
        return new GenericData().setFastReaderEnabled(false);
    }

    /** The value that the flags give. */
    static Object value(Call call, Schema schema) {
        Setting given = call.options()
                .find(DATA)
                .or(() -> call.options().find(FILE))
                .orElseThrow(() -> new UsageException("the value to send is missing. Give -data or -file."));
        GenericDatumReader<Object> reader = new GenericDatumReader<>(schema, schema, inertData());
        try {
            if (call.options().find(DATA).isPresent()) {
                return reader.read(null, DecoderFactory.get().jsonDecoder(schema, given.text()));
            }
            try (InputStream in = call.file(given.text()).open(0);
                    DataFileStream<Object> records = new DataFileStream<>(in, reader)) {
                return records.next();
            }
        } catch (IOException | AvroRuntimeException | NoSuchElementException e) {
            throw given.error("it gives no value of the message's type: " + SchemaText.reason(e));
        }
    }

    static String json(Schema schema, Object value, boolean pretty) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        JsonEncoder encoder = EncoderFactory.get().jsonEncoder(schema, text, pretty);
        new GenericDatumWriter<>(schema).write(value, encoder);
        encoder.flush();
        return text.toString(UTF_8);
    }
}
