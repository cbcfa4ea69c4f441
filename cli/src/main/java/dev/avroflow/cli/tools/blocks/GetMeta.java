package dev.avroflow.cli.tools.blocks;

import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.avro.container.Header;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.cli.console.TerminalText;
import dev.avroflow.cli.tools.Call;
import dev.avroflow.cli.tools.Tool;
import dev.avroflow.config.Option;
import dev.avroflow.storage.InputFile;
import java.io.IOException;
import java.util.Optional;

/** {@code getmeta}. */
public final class GetMeta extends Tool {
    private static final Option KEY = Option.value("key", "KEY", "Print only this entry's value.");

    public GetMeta() {
        super("getmeta FILE|- [--key KEY]", "Print the metadata of an Avro file.", KEY);
    }

    @Override
    protected int run(Call call) throws IOException {
        InputFile file = call.file(call.arguments().expect(1, 1).get(0));
        Optional<String> wanted = call.options().text(KEY);
        Bytes text = new Bytes();
        Header.read(file, ReadLimits.DEFAULT).metadata().forEach((key, value) -> {
            if (wanted.isEmpty()) {
                text.put(escaped(key)).put('\t');
            }
            if (wanted.orElse(key).equals(key)) {
                text.put(value).put('\n');
            }
        });
        if (call.console().outputWidth() > 0) {
            call.console().print(TerminalText.printableLines(text.toString()).replace("\\t", "\t"));
        } else {
            text.writeTo(call.console().out());
        }
        return 0;
    }

    private static String escaped(String key) {
        return key.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
    }
}
