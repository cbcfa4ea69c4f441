package dev.avroflow.cloud.s3;

import dev.avroflow.storage.objects.ObjectStore;
import dev.avroflow.storage.objects.ObjectStore.Held;
import dev.avroflow.storage.transfer.Window;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** Sends content in parts, several at once. The details of what it holds are its mark, then each part's tag. */
final class MultipartUpload extends ObjectStore.Upload {
    /** The metadata by which a run knows its object, if the answer to completing it was lost. */
    private static final String MARK = "avroflow-upload";

    private static final int MOST_PARTS = 10_000;
    private static final int PARTS_AT_ONCE = 4;

    private final Bucket bucket;
    private final String key;
    private final String mark = UUID.randomUUID().toString();
    private final Map<Integer, String> tags = new ConcurrentHashMap<>();
    private final Window sending = new Window(PARTS_AT_ONCE);
    private @Nullable String id;
    private @Nullable SpooledPart part;
    private int parts;
    private boolean held;

    MultipartUpload(Bucket bucket, String key) {
        this.bucket = bucket;
        this.key = key;
    }

    /** 8 MiB at first, and twice as much after each thousand: 4 GiB at last, and nearly 8 TiB in all. */
    static long partSize(int partsBefore) {
        return (8L << 20) << (partsBefore / 1000);
    }

    static List<CompletedPart> partsOf(Held held) {
        String[] details = held.details().split("\n", -1);
        return IntStream.range(1, details.length)
                .mapToObj(number -> CompletedPart.builder()
                        .partNumber(number)
                        .eTag(details[number])
                        .build())
                .toList();
    }

    /** Whether the object is the held content. */
    static boolean made(Held held, Reply object) {
        return object.header("x-amz-meta-" + MARK)
                .filter(mark -> held.details().startsWith(mark + "\n"))
                .isPresent();
    }

    static void abort(Bucket bucket, String key, String id) throws IOException {
        bucket.callUnless(
                s3 -> s3.abortMultipartUpload(
                        abort -> abort.bucket(bucket.name()).key(key).uploadId(id)),
                status -> status == 404);
    }

    @Override
    public void begin() throws IOException {
        id();
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        int done = 0;
        while (done < length) {
            SpooledPart filling = part();
            int count = (int) Math.min(length - done, partSize(parts) - filling.length());
            filling.write(bytes, start + done, count);
            done += count;
            if (filling.length() == partSize(parts)) {
                send();
            }
        }
    }

    @Override
    public Held hold() throws IOException {
        if (part != null || parts == 0) {
            send();
        }
        sending.finish();
        held = true;
        return new Held(key, id(), mark + "\n" + String.join("\n", new TreeMap<>(tags).values()));
    }

    @Override
    public void close() throws IOException {
        try (SpooledPart unsent = part) {
            // A part that arrived after the abort would be stored, and billed.
            sending.settle();
            if (id != null && !held) {
                abort(bucket, key, id);
            }
        }
    }

    private SpooledPart part() throws IOException {
        if (part == null) {
            part = new SpooledPart();
        }
        return part;
    }

    private String id() throws IOException {
        if (id == null) {
            id = bucket.call(s3 -> s3.createMultipartUpload(create -> create.bucket(bucket.name())
                            .key(key)
                            .contentType("application/octet-stream")
                            .metadata(Map.of(MARK, mark))))
                    .uploadId();
        }
        return id;
    }

    private void send() throws IOException {
        if (parts == MOST_PARTS) {
            throw new IOException("one object holds at most 7.8 TiB. Write to a folder");
        }
        String upload = id();
        SpooledPart full = part();
        int number = parts + 1;
        sending.start(() -> {
            try (full) {
                String digest = full.md5();
                RequestBody body =
                        RequestBody.fromContentProvider(full::read, full.length(), "application/octet-stream");
                tags.put(
                        number,
                        bucket.call(s3 -> s3.uploadPart(
                                        request -> request.bucket(bucket.name())
                                                .key(key)
                                                .uploadId(upload)
                                                .partNumber(number)
                                                .contentMD5(digest),
                                        body))
                                .eTag());
            }
        });
        parts = number;
        part = null;
    }
}
