package dev.avroflow.files;

import dev.avroflow.batch.Refusals;
import dev.avroflow.config.Endpoint;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.DistributedTarget;
import dev.avroflow.connector.Encoder;
import dev.avroflow.pipeline.file.Parts;
import dev.avroflow.storage.FolderAttempt;
import dev.avroflow.storage.FolderToken;
import dev.avroflow.storage.PartNames;
import dev.avroflow.storage.Receipt;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.avro.Schema;

/** A folder whose parts are written by tasks. A part is named after its task, and then its place among that task's files. */
final class DistributedFolder implements DistributedTarget {
    private final FolderTarget<?> folder;
    private final Parts parts;

    /** Takes over the folder. */
    DistributedFolder(Endpoint endpoint, FolderTarget<?> folder) throws IOException {
        this.folder = folder;
        try {
            parts = new Token(endpoint, folder.token(), folder.firstNumber());
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    @Override
    public String name() {
        return folder.name();
    }

    @Override
    public Parts parts() {
        return parts;
    }

    @Override
    public void prepare(List<Serializable> receipts, Refusals refusals) throws IOException {
        for (Serializable receipt : receipts) {
            folder.accept((Receipt) receipt);
        }
        folder.prepare(refusals);
    }

    @Override
    public void commit() throws IOException {
        folder.commit();
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }

    private record Token(Endpoint endpoint, FolderToken folder, long firstNumber) implements Parts {
        @Override
        public Part<?> begin(int number, long attempt, Schema schema, Context context) throws IOException {
            return begin(FileConnector.folderLayout(endpoint, schema, context), firstNumber + number);
        }

        private <P> Part<?> begin(PartFiles.Layout<P> layout, long number) throws IOException {
            FolderAttempt attempt = folder.attempt();
            return new TaskFiles<>(
                    attempt,
                    new PartFiles<>(layout, attempt::create, file -> PartNames.of(number, file, layout.extension())));
        }
    }

    private record TaskFiles<P>(FolderAttempt attempt, PartFiles<P> files) implements Part<List<PartFiles.Piece<P>>> {
        @Override
        public Encoder<List<PartFiles.Piece<P>>> encoder() {
            return files.encoder();
        }

        @Override
        public void write(List<PartFiles.Piece<P>> pieces, Refusals refusals) throws IOException {
            files.write(pieces, refusals);
        }

        @Override
        public Serializable finish(Refusals refusals) throws IOException {
            files.finish();
            return attempt.finish();
        }

        @Override
        public void close() throws IOException {
            attempt.close();
        }
    }
}
