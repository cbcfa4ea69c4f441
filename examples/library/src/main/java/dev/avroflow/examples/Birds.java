package dev.avroflow.examples;

import dev.avroflow.AvroReader;
import dev.avroflow.AvroWriter;
import dev.avroflow.Job;
import dev.avroflow.MemoryReader;
import dev.avroflow.MemoryWriter;
import dev.avroflow.Record;
import dev.avroflow.RecordList;
import java.io.File;
import java.util.List;

/** Writes records to the file that its argument names, with no schema given, and reads them back. */
public final class Birds {
    private Birds() {}

    public static void main(String[] args) {
        File file = new File(args[0]);
        RecordList birds = new RecordList(
                bird("Wren", 9.5, List.of("w", "r")),
                bird("Robin", 18.0, List.of("r", "o")),
                bird("Dodo", "unknown", List.of()),
                bird("Heron", 1500.0, List.of("h", "e")));

        MemoryWriter discards = new MemoryWriter();
        Job.run(new MemoryReader(birds), new AvroWriter(file, discards));
        System.out.println("Did not fit: " + discards.records());

        try (AvroReader reader = new AvroReader(file)) {
            for (Record bird : reader) {
                System.out.println(bird.getField("Title") + " weighs " + bird.getField("Grams") + " g");
            }
        }
    }

    private static Record bird(String title, Object grams, List<String> letters) {
        return new Record().setField("Title", title).setField("Grams", grams).setField("Letters", letters);
    }
}
