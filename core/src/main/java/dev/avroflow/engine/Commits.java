package dev.avroflow.engine;

import dev.avroflow.connector.Pending;
import dev.avroflow.error.CommitUnknownException;
import dev.avroflow.error.DataException;
import java.util.ArrayList;
import java.util.List;

/** Commits a run's targets once they are all prepared. */
public final class Commits {
    private Commits() {}

    /** A failure names the targets that were committed before it, the earlier ones included. */
    public static void inTurn(List<? extends Pending> targets, List<String> earlier) {
        List<String> done = new ArrayList<>(earlier);
        for (Pending target : targets) {
            try {
                Io.run("commit " + target.name(), target::commit);
            } catch (DataException e) {
                if (done.isEmpty()) {
                    throw e;
                }
                String message = e.getMessage() + " Committed already: " + String.join(", ", done) + ".";
                throw e instanceof CommitUnknownException
                        ? new CommitUnknownException(message)
                        : new DataException(message, e);
            }
            done.add(target.name());
        }
    }
}
