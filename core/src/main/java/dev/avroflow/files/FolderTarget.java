package dev.avroflow.files;

import dev.avroflow.batch.Refusals;
import dev.avroflow.config.Mode;
import dev.avroflow.connector.Encoder;
import dev.avroflow.connector.Target;
import dev.avroflow.error.Secrets;
import dev.avroflow.storage.FolderToken;
import dev.avroflow.storage.PartNames;
import dev.avroflow.storage.Receipt;
import dev.avroflow.storage.StagedFolder;
import dev.avroflow.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A folder of part files, which appear together. */
final class FolderTarget<P> implements Target<List<PartFiles.Piece<P>>> {
    private final String location;
    private final long firstNumber;
    private final StagedFolder staged;
    private final PartFiles<P> parts;
    private boolean hasOtherParts;

    FolderTarget(String location, Storage storage, PartFiles.Layout<P> layout, Mode mode, long first)
            throws IOException {
        this.location = location;
        firstNumber = first;
        hasOtherParts = first > 0;
        parts = new PartFiles<>(layout, this::create, number -> PartNames.of(first + number, layout.extension()));
        staged = storage.stageFolder(location, mode);
    }

    @Override
    public String name() {
        return Secrets.mask(location);
    }

    @Override
    public Encoder<List<PartFiles.Piece<P>>> encoder() {
        return parts.encoder();
    }

    @Override
    public void write(List<PartFiles.Piece<P>> pieces, Refusals refusals) throws IOException {
        parts.write(pieces, refusals);
    }

    /** The number of the first part that is added. */
    long firstNumber() {
        return firstNumber;
    }

    FolderToken token() throws IOException {
        return staged.token();
    }

    /** Takes in the parts that another process wrote. */
    void accept(Receipt receipt) throws IOException {
        hasOtherParts |= !receipt.tickets().isEmpty();
        staged.accept(receipt);
    }

    @Override
    public void prepare(Refusals refusals) throws IOException {
        if (!hasOtherParts) {
            parts.keepSchema();
        }
        parts.finish();
        create(PartNames.SUCCESS).close();
        staged.prepare();
    }

    @Override
    public void commit() throws IOException {
        staged.commit();
    }

    @Override
    public void close() throws IOException {
        staged.close();
    }

    private OutputStream create(String path) throws IOException {
        return staged.create(path);
    }
}
