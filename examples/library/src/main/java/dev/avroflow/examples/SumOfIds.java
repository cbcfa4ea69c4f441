package dev.avroflow.examples;

import dev.avroflow.AvroReader;
import dev.avroflow.batch.Batch;
import dev.avroflow.batch.LongVector;
import java.nio.file.Path;

/** Adds up the field {@code id} of the file that its argument names, making no object for any record. */
public final class SumOfIds {
    private SumOfIds() {}

    public static void main(String[] args) {
        long sum = 0;
        try (AvroReader reader = new AvroReader(Path.of(args[0]))) {
            for (Batch batch : reader.batches()) {
                LongVector ids =
                        (LongVector) batch.column(batch.schema().getField("id").pos());
                for (int row = 0; row < batch.size(); row++) {
                    sum += ids.get(row);
                }
            }
        }
        System.out.println(sum);
    }
}
