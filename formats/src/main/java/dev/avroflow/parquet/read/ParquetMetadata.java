package dev.avroflow.parquet.read;

import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.storage.InputFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;

/** A file's footer, for people. */
public final class ParquetMetadata {
    private ParquetMetadata() {}

    public static Map<String, String> of(InputFile file, ReadLimits limits) throws IOException {
        FileMetaData footer = Footer.read(file, limits).metadata();
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put("created by", Objects.toString(footer.getCreated_by(), ""));
        entries.put("rows", String.valueOf(footer.getNum_rows()));
        entries.put("row groups", String.valueOf(footer.getRow_groupsSize()));
        entries.put(
                "codecs",
                footer.getRow_groups().stream()
                        .flatMap(group -> group.getColumns().stream())
                        .filter(column -> column.isSetMeta_data())
                        .map(column ->
                                String.valueOf(column.getMeta_data().getCodec()).toLowerCase(Locale.ROOT))
                        .distinct()
                        .collect(Collectors.joining(", ")));
        Stream.ofNullable(footer.getKey_value_metadata())
                .flatMap(List::stream)
                .forEach(entry -> entries.putIfAbsent(entry.getKey(), Objects.toString(entry.getValue(), "")));
        return entries;
    }
}
