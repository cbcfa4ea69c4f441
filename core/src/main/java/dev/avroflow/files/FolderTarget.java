package dev.avroflow.files;

import static java.util.Objects.requireNonNull;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Refusals;
import dev.avroflow.config.Mode;
import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.connector.Encoder;
import dev.avroflow.connector.FileEncoding;
import dev.avroflow.connector.Target;
import dev.avroflow.error.Secrets;
import dev.avroflow.storage.FileNames;
import dev.avroflow.storage.PartNames;
import dev.avroflow.storage.StagedFolder;
import dev.avroflow.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A folder of part files, perhaps in a subfolder for each partition. */
final class FolderTarget<P> implements Target<List<FolderTarget.Piece<P>>> {
    static final Option MAX_RECORDS =
            Option.value("part-records", "N", "The most records in each part file of a folder target.");
    static final Option MAX_SIZE = Option.value(
            "part-size", "SIZE", "The size at which a folder target starts a new part file. Default: 512M.");

    /** Beyond this, the partition that was written longest ago is closed, and gets a new part if it recurs. */
    private static final int MOST_OPEN = 500;

    /** The rows of one batch for one subfolder, and their encoding. */
    record Piece<P>(String subfolder, Batch rows, P encoded) {}

    private record Part<P>(OpenFile<P> file, OutputStream stream) {}

    private final String location;
    private final FileEncoding<P> encoding;
    private final Partitions partitions;
    private final String extension;
    private final long mostRecords;
    private final long mostBytes;
    private final Encoder<P> slices;
    private final StagedFolder staged;
    private final Map<String, Part<P>> open = new LinkedHashMap<>(16, 0.75f, true);
    private long nextNumber;

    FolderTarget(
            String location,
            Storage storage,
            FileEncoding<P> encoding,
            Partitions partitions,
            String extension,
            Options options)
            throws IOException {
        this.location = location;
        this.encoding = encoding;
        this.partitions = partitions;
        this.extension = extension;
        mostRecords = options.find(MAX_RECORDS)
                .map(count -> count.number(1, Long.MAX_VALUE))
                .orElse(Long.MAX_VALUE);
        mostBytes = options.find(MAX_SIZE)
                .map(size -> size.byteSize(1, Long.MAX_VALUE))
                .orElse(512L << 20);
        slices = encoding.encoder();
        Mode mode = Mode.of(options);
        if (mode == Mode.APPEND) {
            nextNumber = PartNames.nextNumber(
                    storage.list(location, Integer.MAX_VALUE).orElse(Map.of()).keySet());
        }
        staged = storage.stageFolder(location, mode);
    }

    @Override
    public String name() {
        return Secrets.mask(location);
    }

    @Override
    public Encoder<List<Piece<P>>> encoder() {
        Encoder<P> encoder = encoding.encoder();
        return (batch, refusals) -> {
            List<Piece<P>> pieces = new ArrayList<>();
            for (Map.Entry<String, Batch> group :
                    partitions.split(batch, refusals).entrySet()) {
                Batch rows = group.getValue();
                BitSet dropped = new BitSet();
                P encoded = encoder.encode(rows, (within, row, why) -> {
                    refusals.refuse(within, row, why);
                    dropped.set(row);
                });
                pieces.add(new Piece<>(group.getKey(), rows.without(dropped), encoded));
            }
            return pieces;
        };
    }

    @Override
    public void write(List<Piece<P>> pieces, Refusals refusals) throws IOException {
        for (Piece<P> piece : pieces) {
            int size = piece.rows().size();
            int done = 0;
            while (done < size) {
                OpenFile<P> file = partFor(piece.subfolder()).file();
                int count = (int) Math.min(size - done, room(file));
                // Workers cannot know where a part ends, so the few batches that cross an end are encoded again.
                file.write(
                        count == size
                                ? piece.encoded()
                                : slices.encode(piece.rows().slice(done, done + count), refusals),
                        count);
                done += count;
                if (file.records() >= mostRecords || file.bytes() >= mostBytes) {
                    finish(piece.subfolder());
                }
            }
        }
    }

    @Override
    public void prepare(Refusals refusals) throws IOException {
        if (nextNumber == 0) {
            // Without records there is still a schema or header to keep.
            partFor("");
        }
        for (String subfolder : List.copyOf(open.keySet())) {
            finish(subfolder);
        }
        staged.create(PartNames.SUCCESS).close();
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

    /** The rows that the file can take, judging their size by those that it has. */
    private long room(OpenFile<P> file) {
        long bySize = Long.MAX_VALUE;
        if (mostBytes < 16L * Batch.TARGET_BYTES) {
            long fitting = (mostBytes - file.bytes()) * file.records() / Math.max(1, file.bytes());
            bySize = Math.max(1, Math.min(fitting, 2 * file.records()));
        }
        return Math.min(mostRecords - file.records(), bySize);
    }

    private Part<P> partFor(String subfolder) throws IOException {
        Part<P> part = open.get(subfolder);
        if (part == null) {
            if (open.size() == MOST_OPEN) {
                finish(open.keySet().iterator().next());
            }
            OutputStream stream = staged.create(subfolder + PartNames.of(nextNumber++, extension));
            part = new Part<>(new OpenFile<>(encoding, stream, FileNames.isGzip(extension)), stream);
            open.put(subfolder, part);
        }
        return part;
    }

    private void finish(String subfolder) throws IOException {
        Part<P> part = requireNonNull(open.remove(subfolder));
        part.file().finish();
        part.stream().close();
    }
}
