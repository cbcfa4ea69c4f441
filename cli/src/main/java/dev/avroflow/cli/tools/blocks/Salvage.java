package dev.avroflow.cli.tools.blocks;

import static java.util.Objects.requireNonNull;

import dev.avroflow.avro.binary.Cursor;
import dev.avroflow.avro.binary.DatumDecoder;
import dev.avroflow.avro.binary.Malformed;
import dev.avroflow.avro.binary.ReadLimits;
import dev.avroflow.avro.container.Block;
import dev.avroflow.avro.container.Codec;
import dev.avroflow.avro.container.Header;
import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Vector;
import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import dev.avroflow.error.DataException;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Projection;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds every intact block of a container: one that inflates, and decodes to exactly its count of records. After
 * damage it goes on at the next marker, and first looks before that for a block that ends there.
 */
final class Salvage {
    private static final int SCAN_STEP = 1 << 20;
    private static final int LONGEST_FRAME = 2 * Varints.LONGEST;
    private static final int ROWS_AT_ONCE = 1024;

    /** Bytes look like the start of a block by chance only rarely, so more than this means made-up data. */
    private static final int MOST_GUESSES = 64;

    /** From here on a size takes two bytes, which seldom fit by chance. */
    private static final int SHORTEST_GUESS = 64;

    /** Hears of each stretch of the file, in order. */
    interface Findings {
        void intact(Block block, Bytes stored, boolean markerSound) throws IOException;

        /** The count is what the first block of the stretch claims, or -1 if that cannot be believed. */
        void lost(long start, long end, long claimedRecords, String reason);
    }

    /** What stands before a block's data. */
    private record Frame(long offset, long records, long dataStart, long length) {
        long markerStart() {
            return dataStart + length;
        }
    }

    private final Container container;
    private final long fileLength;
    private final byte[] marker;
    private final DatumDecoder decoder;
    private final FileWindow window;
    private final Bytes content = new Bytes();

    Salvage(Container container) {
        this.container = container;
        this.fileLength = container.file().length();

        this.decoder = new DatumDecoder(container.schema(), Projection.ALL);
        this.window = new FileWindow(container.file());
        this.marker = trueMarker(container.header());
    }

    void run(Findings findings) throws IOException {
        long offset = container.header().size();
        long accounted = offset;
        while (offset < fileLength) {
            Frame frame = frameAt(window.read(offset, LONGEST_FRAME), 0, offset);
            String fault = frame == null ? "its count or size is impossible" : faultOf(frame);
            if (frame != null && fault == null) {
                Bytes stored = stored(frame);
                boolean markerSound = matchingBytes(stored, (int) frame.length(), 0) == marker.length;
                findings.intact(blockOf(frame), stored, markerSound);
                offset = frame.markerStart() + marker.length;
                // A damaged marker may have lost bytes, so that the next block starts early.
                accounted = markerSound ? offset : frame.markerStart();
            } else {
                long found = nextMarker(accounted);
                boolean framed = frame != null && frame.markerStart() == found && container.codec() == Codec.NULL;
                long resume = found == fileLength
                        ? fileLength
                        : framed ? found + marker.length : resumption(accounted, found);
                if (resume > offset) {
                    findings.lost(offset, resume, claimedRecords(frame, found, resume), requireNonNull(fault));
                }
                offset = resume;
                accounted = resume;
            }
        }
    }

    /** A damaged block's count is believed if its size fits the lost stretch, or if the file was cut. */
    private long claimedRecords(@Nullable Frame frame, long nextMarker, long resume) {
        if (frame == null || frame.records() == 0 || frame.records() > ReadLimits.DEFAULT.emptyItems()) {
            return -1;
        }
        return nextMarker == fileLength || frame.markerStart() + marker.length <= resume ? frame.records() : -1;
    }

    /** The header's marker, unless the first and the last block agree on another. */
    private byte[] trueMarker(Header header) {
        Frame first = frameAt(window.read(header.size(), LONGEST_FRAME), 0, header.size());
        long lastStart = fileLength - Header.SYNC_SIZE;
        if (first == null || first.records() == 0 || first.markerStart() + Header.SYNC_SIZE > lastStart) {
            return header.sync();
        }
        byte[] last = window.read(lastStart, Header.SYNC_SIZE).toArray();
        boolean blank = Arrays.equals(last, new byte[Header.SYNC_SIZE]);
        return !blank
                        && Arrays.equals(
                                last,
                                window.read(first.markerStart(), Header.SYNC_SIZE)
                                        .toArray())
                ? last
                : header.sync();
    }

    private static @Nullable Frame frameAt(Bytes bytes, int at, long offset) {
        byte[] array = bytes.array();
        int countSize = Varints.sizeAt(array, at);
        if (countSize > Varints.LONGEST) {
            return null;
        }
        int frameSize = countSize + Varints.sizeAt(array, at + countSize);
        if (frameSize - countSize > Varints.LONGEST || at + frameSize > bytes.length()) {
            return null;
        }
        long records = Varints.read(array, at);
        long length = Varints.read(array, at + countSize);
        return records < 0 || length < 0 || length > ReadLimits.DEFAULT.blockSize()
                ? null
                : new Frame(offset, records, offset + frameSize, length);
    }

    /** Why the frame's block cannot be kept, or null if it can. */
    private @Nullable String faultOf(Frame frame) {
        if (frame.markerStart() > fileLength) {
            return "it runs past the end of the file";
        }
        Bytes stored = stored(frame);
        if (!endsCredibly(frame, stored)) {
            return "its end and its marker are damaged";
        }
        try {
            decode(frame.records(), container.inflate(blockOf(frame), stored, content));
            return null;
        } catch (DataException e) {
            return "its " + container.codec() + " data is not valid";
        } catch (Malformed e) {
            return e.getMessage();
        }
    }

    // Without compression, only the marker can show that damage did not begin in a block's last values.
    private boolean endsCredibly(Frame frame, Bytes stored) {
        int start = (int) frame.length();
        int present = stored.length() - start;
        if (frame.records() == 0 || frame.length() == 0) {
            return matchingBytes(stored, start, 0) == marker.length;
        }
        return container.codec() != Codec.NULL
                || present == 0
                || matchingBytes(stored, start, 0) > 0
                || matchingBytes(stored, start, 1) == marker.length;
    }

    /** How far the bytes at {@code start} equal the marker, not looking at its first {@code from} bytes. */
    private int matchingBytes(Bytes bytes, int start, int from) {
        int count = from;
        while (count < marker.length
                && start + count < bytes.length()
                && bytes.array()[start + count] == marker[count]) {
            count++;
        }
        return count;
    }

    private void decode(long records, Bytes data) {
        Cursor in = new Cursor(data, ReadLimits.DEFAULT);
        decoder.checkCount(in, records);
        int most = Math.min(ROWS_AT_ONCE, Batch.targetRows(decoder.vectors()));
        for (long done = 0; done < records; done += most) {
            int rows = (int) Math.min(most, records - done);
            Vector scratch = decoder.vectors().create(rows, data);
            for (int row = 0; row < rows; row++) {
                try {
                    decoder.read(in, scratch, row);
                } catch (ValueException notUtf8) {
                    // The block's other records are sound, and 'copy --rejects' sets such a one aside.
                }
            }
        }
        Container.requireEnd(in);
    }

    /** Where the first marker from the offset on starts, or else the file's length. */
    private long nextMarker(long from) {
        // Steps start small, so that a file with many small damaged blocks is still read in linear time.
        int step = 1 << 10;
        for (long offset = from; offset < fileLength; offset += step) {
            step = Math.min(SCAN_STEP, 2 * step);
            Bytes bytes = window.read(offset, step + marker.length);
            for (int at = 0; at < Math.min(step, bytes.length()); at++) {
                if (matchingBytes(bytes, at, 0) == marker.length) {
                    return offset + at;
                }
            }
        }
        return fileLength;
    }

    /** The start of an intact block that ends at the marker, or else what follows the marker. */
    private long resumption(long damage, long markerStart) {
        int guesses = 0;
        long first = Math.max(damage, markerStart - ReadLimits.DEFAULT.blockSize());
        for (long offset = first; offset < markerStart && guesses < MOST_GUESSES; offset += SCAN_STEP) {
            int span = (int) Math.min(SCAN_STEP, markerStart - offset);
            Bytes bytes = window.read(offset, span + LONGEST_FRAME);
            for (int at = 0; at < span && guesses < MOST_GUESSES; at++) {
                Frame frame = frameAt(bytes, at, offset + at);
                if (frame != null && frame.records() > 0 && frame.markerStart() == markerStart && isBelievable(frame)) {
                    guesses++;
                    if (faultOf(frame) == null) {
                        return frame.offset();
                    }
                }
            }
        }
        return markerStart + marker.length;
    }

    /** The last few values of an uncompressed block can pass for a short block of their own. */
    private boolean isBelievable(Frame frame) {
        return container.codec() != Codec.NULL || frame.length() >= SHORTEST_GUESS;
    }

    private Bytes stored(Frame frame) {
        return window.read(frame.dataStart(), (int) frame.length() + marker.length);
    }

    private static Block blockOf(Frame frame) {
        return new Block(0, frame.offset(), 0, frame.records(), 0, (int) frame.length());
    }
}
