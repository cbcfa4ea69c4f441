package dev.avroflow.parquet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** parquet-java as the independent reader and writer. */
final class ParquetJava {
    static final Configuration SETTINGS = new Configuration(false);

    static {
        SETTINGS.setBoolean("parquet.avro.add-list-element-records", false);
        SETTINGS.setBoolean("parquet.avro.write-old-list-structure", false);
        SETTINGS.setBoolean("parquet.page.verify-checksum.enabled", true);
    }

    private ParquetJava() {}

    static List<GenericRecord> read(Path file) throws IOException {
        List<GenericRecord> records = new ArrayList<>();
        try (ParquetReader<GenericRecord> reader = AvroParquetReader.<GenericRecord>builder(new LocalInputFile(file))
                .withDataModel(new GenericData())
                .withConf(SETTINGS)
                .build()) {
            for (GenericRecord next = reader.read(); next != null; next = reader.read()) {
                records.add(next);
            }
        }
        return records;
    }

    static ParquetMetadata footer(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getFooter();
        }
    }

    /** Writes a row for each filler, in a schema whose fields are given in Parquet's notation. */
    static Path write(Path file, String fields, Map<String, String> metadata, List<Consumer<Group>> rows)
            throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new Configuration(false))
                .withType(type)
                .withExtraMetaData(metadata)
                .build()) {
            for (Consumer<Group> filler : rows) {
                Group row = new SimpleGroup(type);
                filler.accept(row);
                writer.write(row);
            }
        }
        return file;
    }
}
