package dev.avroflow.spark.submit;

import dev.avroflow.report.Statistics;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a {@link Driver} tells the process that started it. */
sealed interface Reply extends Serializable {
    /** The driver has its request. */
    record Started() implements Reply {}

    record Progressed(long records, long done, long total) implements Reply {}

    /** The run has committed. */
    record Finished(
            long read,
            long written,
            long rejected,
            long filtered,
            @Nullable Long elements,
            List<Statistics.Stage> steps,
            List<Statistics.Stage> targets)
            implements Reply {
        static Finished of(Statistics run) {
            return new Finished(
                    run.read(),
                    run.written(),
                    run.rejected(),
                    run.filtered(),
                    run.elements().isPresent() ? run.elements().getAsLong() : null,
                    List.copyOf(run.steps()),
                    List.copyOf(run.targets()));
        }

        Statistics after(Duration elapsed) {
            OptionalLong counted = elements == null ? OptionalLong.empty() : OptionalLong.of(elements);
            return new Statistics(read, written, rejected, filtered, counted, steps, targets, elapsed);
        }
    }

    record Failed(Throwable failure) implements Reply {}
}
