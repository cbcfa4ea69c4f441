package dev.avroflow.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.cli.console.Console;
import dev.avroflow.cli.console.ProgressBar;
import dev.avroflow.cli.console.TerminalText;
import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Mode;
import dev.avroflow.config.Setting;
import dev.avroflow.engine.Destinations;
import dev.avroflow.engine.Execution;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.error.DataException;
import dev.avroflow.pipeline.PipelineSpec;
import dev.avroflow.report.Statistics;
import dev.avroflow.storage.StagedFile;
import dev.avroflow.storage.Storages;
import dev.avroflow.storage.UnstagedStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that say how a pipeline is run, and the running of it with progress, a summary and a report. */
public final class RunFlags {
    @CommandLine.Option(
            names = "--report",
            paramLabel = "FILE",
            order = 30,
            description = "Write the run's statistics as JSON.")
    @Nullable
    String report;

    @CommandLine.Option(
            names = "--threads",
            paramLabel = "N",
            order = 31,
            description = "The number of workers. Default: one for each core.")
    @Nullable
    String threads;

    @CommandLine.Option(
            names = "--memory",
            paramLabel = "SIZE",
            order = 32,
            description =
                    "What a sort, join, aggregate, distinct, nest or Parquet source may hold before it spills to disk. Default: 128M.")
    @Nullable
    String memory;

    @CommandLine.Option(
            names = {"-q", "--quiet"},
            order = 33,
            description = "Show neither progress nor a summary.")
    boolean quiet;

    @CommandLine.Mixin
    SparkFlags spark = new SparkFlags();

    public RunSettings settings(Console console) {
        RunSettings settings = console.settings().withElementCount(report != null);
        if (memory != null) {
            settings = settings.withMemoryBudget(memoryBudget(Setting.of(memory, "--memory")));
        }
        return threads == null
                ? settings
                : settings.withThreads((int) Setting.of(threads, "--threads").number(1, RunSettings.MOST_THREADS));
    }

    public void run(PipelineSpec spec, Console console) throws IOException {
        if (report != null) {
            Destinations.checkReport(report, spec, console.settings());
        }
        // Staged first, so that a report that cannot be written stops the run before anything is committed.
        try (StagedFile reportFile = stageReport(console)) {
            Statistics result;
            try (ProgressBar bar = new ProgressBar(console)) {
                result = Interruptible.execute(Execution.on(
                        spark.options(),
                        spec,
                        quiet ? settings(console) : settings(console).withProgress(bar)));
            }
            if (report != null) {
                reportFile.stream().write((console.withoutSecrets(result.toJson()) + "\n").getBytes(UTF_8));
                reportFile.prepare();
                reportFile.commit();
            }
            if (!quiet) {
                console.tell(summary(result));
            }
        }
    }

    private long memoryBudget(Setting size) {
        long bytes = size.byteSize(64 << 10, 1L << 50);
        long heap = Runtime.getRuntime().maxMemory();
        if (spark.master == null && bytes > heap / 2) {
            throw size.error(size.text() + " is more than half of Java's heap of " + (heap >> 20)
                    + "M. Give less, or raise the heap with -Xmx in AVROFLOW_JAVA_OPTS.");
        }
        return bytes;
    }

    private StagedFile stageReport(Console console) {
        if (report == null || report.equals(Endpoint.STANDARD_STREAM)) {
            return new UnstagedStream(console.out());
        }
        try {
            return Storages.of(report).stageFile(report, Mode.REPLACE);
        } catch (IOException e) {
            throw DataException.cannot("write " + report, e);
        }
    }

    private static String summary(Statistics report) {
        String written = report.targets().stream()
                .map(target -> TerminalText.count(target.out(), "record") + " to " + target.name())
                .collect(Collectors.joining(", "));
        List<String> counts = new ArrayList<>();
        // Under a limit, what was read depends on the size of a batch; rows of different shapes cannot be added up.
        boolean limited = report.steps().stream().anyMatch(step -> step.name().endsWith(" limit"));
        boolean addsUp = report.read() == report.written() + report.rejected() + report.filtered()
                && report.steps().stream().allMatch(step -> step.out() <= step.in());
        if (!limited && (report.read() != report.written() || report.rejected() > 0)) {
            counts.add(report.read() + " read");
        }
        if (report.rejected() > 0) {
            counts.add(report.rejected() + " rejected");
        }
        if (!limited && addsUp && report.filtered() > 0) {
            counts.add(report.filtered() + " left out");
        }
        return "Wrote " + written + " in " + BigDecimal.valueOf(report.elapsed().toMillis() / 10, 2) + " s"
                + (counts.isEmpty() ? "" : " (" + String.join(", ", counts) + ")") + ".";
    }
}
