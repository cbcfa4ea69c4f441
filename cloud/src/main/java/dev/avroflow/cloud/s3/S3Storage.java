package dev.avroflow.cloud.s3;

import dev.avroflow.cloud.Buckets;
import dev.avroflow.concurrent.Background;
import dev.avroflow.storage.objects.ObjectStorage;
import dev.avroflow.storage.objects.ObjectStore;
import java.util.concurrent.atomic.AtomicBoolean;

/** {@code s3://} locations. */
public final class S3Storage extends ObjectStorage {
    private static final AtomicBoolean USED = new AtomicBoolean();

    @Override
    public boolean handles(String location) {
        return location.startsWith("s3://");
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // What fails there fails again where it is needed.
    protected ObjectStore store(String scheme, String authority) {
        if (!USED.getAndSet(true)) {
            Background.start(QuickReads::rehearse);
        }
        return S3Store.of(Buckets.checked(scheme, authority));
    }
}
