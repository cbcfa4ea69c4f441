package dev.avroflow.cloud.hadoop;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.RemoteException;

/** A file that one process at a time can create, held for the two calls that compare a version and replace it. */
final class LockFile {
    /** A lock that stays the same for so long was left by a killed process. Clocks are not compared. */
    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(60);

    private LockFile() {}

    static Closeable take(FileSystem files, Path lock) throws IOException {
        return FileSystems.call(() -> {
            long seen = -1;
            long since = System.nanoTime();
            while (!tryCreate(files, lock)) {
                long made = madeAt(files, lock);
                if (made != seen) {
                    seen = made;
                    since = System.nanoTime();
                } else if (System.nanoTime() - since > ABANDONED_AFTER.toNanos()) {
                    files.delete(lock, false);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
            return () -> FileSystems.call(() -> files.delete(lock, false));
        });
    }

    private static boolean tryCreate(FileSystem files, Path lock) throws IOException {
        try {
            files.create(lock, false).close();
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (RemoteException e) {
            if (e.getClassName().endsWith("AlreadyBeingCreatedException")) {
                return false;
            }
            throw e;
        }
    }

    private static long madeAt(FileSystem files, Path lock) throws IOException {
        try {
            return files.getFileStatus(lock).getModificationTime();
        } catch (FileNotFoundException released) {
            return -1;
        }
    }
}
