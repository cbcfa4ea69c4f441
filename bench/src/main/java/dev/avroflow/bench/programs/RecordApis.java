package dev.avroflow.bench.programs;

import dev.avroflow.AvroReader;
import dev.avroflow.AvroWriter;
import dev.avroflow.Record;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/**
 * Reads a file record by record, touching each field; or, given a target, writes the file's first records over and
 * over, timing the writing alone.
 */
public final class RecordApis {
    private static final int HELD = 20_000;
    private static final int ROUNDS = 150;

    private RecordApis() {}

    /** Takes the side (avroflow, or anything else for Apache Avro), the file, and a target if it is to write. */
    public static void main(String[] args) throws IOException {
        boolean ours = args[0].equals("avroflow");
        File file = new File(args[1]);
        if (args.length == 2) {
            System.out.println((ours ? read(file) : readWithApache(file)) + " values");
        } else {
            long nanos = ours ? write(file, new File(args[2])) : writeWithApache(file, new File(args[2]));
            System.out.println("seconds=" + nanos / 1e9);
        }
    }

    private static long read(File file) {
        long values = 0;
        try (AvroReader reader = new AvroReader(file)) {
            int fields = reader.schema().orElseThrow().getFields().size();
            for (Record record : reader) {
                for (int i = 0; i < fields; i++) {
                    values += record.getField(i) == null ? 0 : 1;
                }
            }
        }
        return values;
    }

    private static long readWithApache(File file) throws IOException {
        long values = 0;
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(file, new GenericDatumReader<>())) {
            int fields = reader.getSchema().getFields().size();
            GenericRecord record = null;
            while (reader.hasNext()) {
                record = reader.next(record);
                for (int i = 0; i < fields; i++) {
                    values += record.get(i) == null ? 0 : 1;
                }
            }
        }
        return values;
    }

    private static long write(File file, File target) {
        try (AvroReader reader = new AvroReader(file)) {
            List<Record> records = Stream.generate(reader::read).limit(HELD).toList();
            long start = System.nanoTime();
            try (AvroWriter writer =
                    new AvroWriter(target).schema(reader.schema().orElseThrow())) {
                Collections.nCopies(ROUNDS, records).forEach(round -> round.forEach(writer::write));
            }
            return System.nanoTime() - start;
        }
    }

    private static long writeWithApache(File file, File target) throws IOException {
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(file, new GenericDatumReader<>())) {
            List<GenericRecord> records =
                    Stream.generate(reader::next).limit(HELD).toList();
            long start = System.nanoTime();
            try (DataFileWriter<GenericRecord> writer =
                    new DataFileWriter<>(new GenericDatumWriter<>(reader.getSchema()))) {
                writer.setCodec(CodecFactory.snappyCodec()).create(reader.getSchema(), target);
                for (int i = 0; i < ROUNDS * HELD; i++) {
                    writer.append(records.get(i % HELD));
                }
            }
            return System.nanoTime() - start;
        }
    }
}
