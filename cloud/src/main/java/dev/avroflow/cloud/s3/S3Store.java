package dev.avroflow.cloud.s3;

import dev.avroflow.step.keyed.shuffle.Entry;
import dev.avroflow.storage.FileChangedException;
import dev.avroflow.storage.objects.ObjectStore;
import dev.avroflow.storage.transfer.RequestFailedException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.utils.Md5Utils;

/** A bucket of S3. Content is held as a multipart upload that is not yet completed. */
final class S3Store implements ObjectStore {
    private static final int MOST_DELETED_AT_ONCE = 1000;

    /** Begins the version of an object that has no entity tag, as on stores that serve a plain folder. */
    private static final String BY_TIME = "@";

    private static final Map<Bucket, S3Store> STORES = new ConcurrentHashMap<>();

    private final Bucket bucket;
    private final QuickReads quick;

    private S3Store(Bucket bucket) {
        this.bucket = bucket;
        quick = new QuickReads(bucket.settings(), bucket.name());
    }

    static ObjectStore of(String bucket) {
        return STORES.computeIfAbsent(new Bucket(S3Settings.current(), bucket), S3Store::new);
    }

    @Override
    public Optional<Entry> find(String key) throws IOException {
        return head(key)
                .map(found -> new Entry(
                        key, found.length(), version(found.header("ETag").orElse(null), found.modified())));
    }

    @Override
    public InputStream read(Entry entry, long from, long to) throws IOException {
        String tag = entry.version().startsWith(BY_TIME) ? null : quoted(entry.version());
        Reply sent = get(entry.key(), "bytes=" + from + "-" + (to - 1), tag);
        String range = sent.header("Content-Range").orElse("bytes 0-/" + sent.length());
        // Not every store honours the condition or the range.
        String version = version(tag == null ? null : sent.header("ETag").orElse(null), sent.modified());
        boolean same = version.equals(entry.version()) && range.endsWith("/" + entry.length());
        if (!same || !range.startsWith("bytes " + from + "-")) {
            sent.body().abort();
            throw same
                    ? new RequestFailedException("the store does not send parts of objects")
                    : new FileChangedException();
        }
        return sent.body();
    }

    @Override
    public List<Entry> list(String prefix, boolean recursive) throws IOException {
        return bucket.call(s3 -> {
            List<Entry> entries = new ArrayList<>();
            for (ListObjectsV2Response page : s3.listObjectsV2Paginator(list -> list.bucket(bucket.name())
                    .prefix(prefix)
                    .delimiter(recursive ? null : "/")
                    .encodingType(EncodingType.URL))) {
                page.contents()
                        .forEach(object -> entries.add(
                                new Entry(object.key(), object.size(), version(object.eTag(), object.lastModified()))));
                page.commonPrefixes().forEach(folder -> entries.add(new Entry(folder.prefix(), 0, "")));
            }
            return entries;
        });
    }

    @Override
    public String put(String key, byte[] content, Expected expected) throws IOException {
        return unquoted(bucket.call(s3 -> s3.putObject(
                        put -> put.bucket(bucket.name())
                                .key(key)
                                .contentMD5(Md5Utils.md5AsBase64(content))
                                .ifMatch(ifMatch(expected))
                                .ifNoneMatch(ifNoneMatch(expected)),
                        RequestBody.fromBytes(content)))
                .eTag());
    }

    @Override
    public Upload upload(String key) {
        return new MultipartUpload(bucket, key);
    }

    @Override
    public void publish(Held held, Expected expected) throws IOException {
        bucket.call(s3 -> s3.completeMultipartUpload(complete -> complete.bucket(bucket.name())
                .key(held.key())
                .uploadId(held.id())
                .multipartUpload(upload -> upload.parts(MultipartUpload.partsOf(held)))
                .ifMatch(ifMatch(expected))
                .ifNoneMatch(ifNoneMatch(expected))));
    }

    @Override
    public boolean isPublished(Held held) throws IOException {
        return head(held.key())
                .filter(found -> MultipartUpload.made(held, found))
                .isPresent();
    }

    @Override
    public void discard(Held held) throws IOException {
        MultipartUpload.abort(bucket, held.key(), held.id());
    }

    @Override
    public List<Held> held(String keyOrFolder) throws IOException {
        if (!keyOrFolder.isEmpty() && !keyOrFolder.endsWith("/")) {
            // S3 does not say which program began an upload. Only the names of a folder's parts do.
            return List.of();
        }
        return bucket.callUnless(
                        s3 -> s3
                                .listMultipartUploadsPaginator(
                                        list -> list.bucket(bucket.name()).prefix(keyOrFolder))
                                .uploads()
                                .stream()
                                .map(upload -> new Held(upload.key(), upload.uploadId(), ""))
                                .toList(),
                        status -> status == 400 || status == 403 || status == 501)
                .orElse(List.of());
    }

    @Override
    public void delete(List<String> keys) throws IOException {
        for (int from = 0; from < keys.size(); from += MOST_DELETED_AT_ONCE) {
            List<ObjectIdentifier> some =
                    keys.subList(from, Math.min(keys.size(), from + MOST_DELETED_AT_ONCE)).stream()
                            .map(key -> ObjectIdentifier.builder().key(key).build())
                            .toList();
            DeleteObjectsResponse deleted = bucket.call(s3 -> s3.deleteObjects(request -> request.bucket(bucket.name())
                    .delete(delete -> delete.objects(some).quiet(true))));
            for (S3Error error : deleted.errors()) {
                if (!"NoSuchKey".equals(error.code())) {
                    throw new RequestFailedException(
                            "S3 does not delete " + error.key() + " (" + error.code() + ": " + error.message() + ")");
                }
            }
        }
    }

    private Optional<Reply> head(String key) throws IOException {
        Optional<Reply> reply = quick.send(SdkHttpMethod.HEAD, key, Map.of());
        if (reply.isPresent()) {
            reply.get().body().close();
            return reply.filter(found -> found.head().isSuccessful());
        }
        return bucket.callUnless(
                        s3 -> s3.headObject(head -> head.bucket(bucket.name()).key(key)), status -> status == 404)
                .map(found -> new Reply(found.sdkHttpResponse(), AbortableInputStream.createEmpty()));
    }

    private Reply get(String key, String range, @Nullable String tag) throws IOException {
        Optional<Reply> reply = quick.send(
                SdkHttpMethod.GET, key, tag == null ? Map.of("Range", range) : Map.of("Range", range, "If-Match", tag));
        if (reply.isPresent()) {
            return reply.get();
        }
        return bucket.callUnless(
                        s3 -> s3.getObject(get ->
                                get.bucket(bucket.name()).key(key).range(range).ifMatch(tag)),
                        status -> status == 404 || status == 412 || status == 416)
                .map(body -> new Reply(body.response().sdkHttpResponse(), AbortableInputStream.create(body, body)))
                .orElseThrow(FileChangedException::new);
    }

    private static String version(@Nullable String tag, Instant modified) {
        return tag == null || unquoted(tag).isEmpty() ? BY_TIME + modified.getEpochSecond() : unquoted(tag);
    }

    private static @Nullable String ifMatch(Expected expected) {
        String version = expected.version();
        return version == null || version.startsWith(BY_TIME) ? null : quoted(version);
    }

    private static @Nullable String ifNoneMatch(Expected expected) {
        return expected.equals(Expected.NOTHING) ? "*" : null;
    }

    private static String quoted(String version) {
        return "\"" + version + "\"";
    }

    private static String unquoted(String tag) {
        return tag.replace("\"", "");
    }
}
