package dev.avroflow.storage;

import dev.avroflow.testing.StorageContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
    @TempDir
    Path temporary;

    @Override
    protected String newFolder() {
        return temporary + "/";
    }

    @Override
    protected void plant(String location, byte[] content) throws IOException {
        Files.createDirectories(Path.of(location).getParent());
        Files.write(Path.of(location), content);
    }

    @Override
    protected List<String> stored(String folder) throws IOException {
        try (Stream<Path> paths = Files.walk(temporary)) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> temporary.relativize(path).toString())
                    .toList();
        }
    }
}
