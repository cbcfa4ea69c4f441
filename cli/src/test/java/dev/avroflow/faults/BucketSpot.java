package dev.avroflow.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.avroflow.cloud.testing.S3Server;
import dev.avroflow.config.Mode;
import dev.avroflow.storage.PartNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * An object or a folder on S3, seen in the folder where the server keeps its bucket, unfinished uploads included.
 *
 * @param key ends with a slash for a folder
 */
record BucketSpot(S3Server server, String bucket, String key) implements Spot {
    @Override
    public String yaml(Mode mode, String password) {
        return "location: '" + bucket + key + "'" + (key.endsWith("/") ? ", part-records: 700" : "");
    }

    @Override
    public List<String> rows() throws IOException {
        List<String> rows = new ArrayList<>();
        for (Path file : data()) {
            rows.addAll(Spot.whole(Load.rowsOf(file)));
        }
        return rows.stream().sorted().toList();
    }

    @Override
    public List<String> leftovers() throws IOException {
        List<Path> data = data();
        return Scene.filesIn(server.pathOf(bucket)).stream()
                .filter(file ->
                        !data.contains(file) && !file.endsWith(PartNames.SUCCESS) && !file.endsWith(PartNames.MANIFEST))
                // The server's names for uploads. A single object's are left to the bucket's lifecycle rule.
                .filter(file -> key.endsWith("/") || !file.toString().matches(".*/\\.(mpus|s3proxy-mpu-stub)-.*"))
                .map(Path::toString)
                .toList();
    }

    /** The objects that a reader takes: those that the manifest does not hide. */
    private List<Path> data() throws IOException {
        Path target = server.pathOf(bucket + key);
        Path manifest = target.resolve(PartNames.MANIFEST);
        ObjectMapper json = new ObjectMapper();
        JsonNode hidden =
                Files.exists(manifest) ? json.readTree(manifest.toFile()).path("hidden") : json.missingNode();
        return Files.notExists(target)
                ? List.of()
                : Scene.filesIn(target).stream()
                        .filter(file -> file.toString().endsWith(".avro")
                                && !hidden.has(target.relativize(file).toString()))
                        .toList();
    }
}
