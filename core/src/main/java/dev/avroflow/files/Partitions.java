package dev.avroflow.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import dev.avroflow.batch.ValueAction;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.error.Suggestions;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.ScalarText;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows into {@code key=value} subfolders, named as Hive and Spark name them. The files keep the key fields too,
 * so that they come back with their own types and in their own place.
 */
final class Partitions {
    static final Option PARTITION_BY = Option.values(
            "partition-by", "FIELD", "Give a folder target a FIELD=value subfolder for each value of these fields.");

    /** What Hive and Spark call the folder for null. */
    static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private static final String ESCAPED = "\"#%'*/:=?\\{[]^<>|";
    private static final int LONGEST_NAME = 255;

    private record Key(Schema.Field field, ValueAction<Bytes> text) {}

    private final List<Key> keys = new ArrayList<>();

    Partitions(Schema schema, Options options) {
        options.find(PARTITION_BY).ifPresent(setting -> {
            for (String name : setting.names()) {
                Schema.Field field = schema.getField(name);
                if (field == null) {
                    List<String> names =
                            schema.getFields().stream().map(Schema.Field::name).toList();
                    throw setting.error("there is no field '" + name + "'. " + Suggestions.didYouMean(name, names));
                }
                ValueType type = ValueType.of(field.schema());
                if (type.kind().isNested()) {
                    throw setting.error(name + " is " + type + ". Partition by a field that holds single values.");
                }
                keys.add(new Key(field, ScalarText.writer(type)));
            }
        });
    }

    /** The batch's rows by subfolder, each of which ends with a slash or is empty. */
    Map<String, Batch> split(Batch batch, Refusals refusals) {
        if (keys.isEmpty()) {
            return Map.of("", batch);
        }
        Map<String, IntStream.Builder> rows = new LinkedHashMap<>();
        Bytes path = new Bytes();
        Bytes value = new Bytes();
        for (int row = 0; row < batch.size(); row++) {
            try {
                path.setLength(0);
                for (Key key : keys) {
                    appendFolder(key, batch.column(key.field().pos()), row, value, path);
                }
                rows.computeIfAbsent(path.toString(), subfolder -> IntStream.builder())
                        .add(row);
            } catch (ValueException refusal) {
                refusals.refuse(batch, row, refusal);
            }
        }
        Map<String, Batch> groups = new LinkedHashMap<>();
        rows.forEach((subfolder, builder) -> {
            int[] chosen = builder.build().toArray();
            groups.put(subfolder, batch.gather(chosen, chosen.length));
        });
        return groups;
    }

    /** The value that a folder's name gives after its equals sign. */
    static @Nullable String unescape(String name) {
        return name.equals(NULL)
                ? null
                : URLDecoder.decode(name.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    private static void appendFolder(Key key, Vector column, int row, Bytes value, Bytes path) {
        int start = path.length();
        value.setLength(0);
        if (column.isNull(row)) {
            value.put(NULL);
        } else {
            key.text().run(value, column, row);
        }
        escape(new Bytes().put(key.field().name()), path);
        escape(value, path.put('='));
        if (path.length() - start > LONGEST_NAME) {
            throw new ValueException(value, "is too long to name a folder", "Partition by a shorter field.")
                    .inField(key.field().name());
        }
        path.put('/');
    }

    // Bytes beyond ASCII are left as they are, as Hive leaves them.
    private static void escape(Bytes text, Bytes path) {
        for (int i = 0; i < text.length(); i++) {
            byte next = text.array()[i];
            if ((next >= 0 && next < ' ') || next == 0x7f || ESCAPED.indexOf(next) >= 0) {
                path.put('%').put(HexFormat.of().withUpperCase().toHexDigits(next));
            } else {
                path.put(next);
            }
        }
    }
}
