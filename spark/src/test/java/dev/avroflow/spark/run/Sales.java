package dev.avroflow.spark.run;

import dev.avroflow.testing.Apache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** Seeded records with keys that repeat, nulls and an array. */
final class Sales {
    static final int COUNT = 3_000;

    static final Schema SCHEMA = Apache.schema("""
            {"type": "record", "name": "Sale", "fields": [
              {"name": "id", "type": "long"}, {"name": "shop", "type": ["null", "int"]}, {"name": "note", "type": "string"},
              {"name": "price", "type": "double"}, {"name": "items", "type": {"type": "array", "items": "int"}}]}""");

    private Sales() {}

    static List<GenericRecord> records(int from, int to) {
        Random random = new Random(from);
        return IntStream.range(from, to)
                .mapToObj(id -> Apache.record(
                        SCHEMA,
                        (long) id,
                        random.nextInt(20) == 0 ? null : random.nextInt(300),
                        "note " + random.nextInt(900),
                        random.nextInt(10_000) / 7.0,
                        random.ints(random.nextInt(4), 0, 50).boxed().toList()))
                .toList();
    }

    /** A file of many blocks, which tests cut into about three tasks. */
    static Path write(Path folder) throws IOException {
        return Apache.write(folder.resolve("sales.avro"), SCHEMA, records(0, COUNT), "null", 700);
    }
}
