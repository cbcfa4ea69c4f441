package dev.avroflow.cli.console;

import dev.avroflow.engine.RunSettings;
import java.util.function.Consumer;

/** One line on a terminal that shows how far a run has got. Quick runs and other streams get nothing. */
public final class ProgressBar implements Consumer<RunSettings.Progress>, AutoCloseable {
    private static final long REDRAW_NANOS = 200_000_000;
    private static final int BAR_WIDTH = 24;

    private final Console console;
    private final long started = System.nanoTime();
    private long drawnAt = started;

    public ProgressBar(Console console) {
        this.console = console;
    }

    @Override
    public void accept(RunSettings.Progress progress) {
        long now = System.nanoTime();
        if (console.errorWidth() == 0 || now - drawnAt < REDRAW_NANOS) {
            return;
        }
        drawnAt = now;
        double seconds = (now - started) / 1e9;
        String line = TerminalText.count(progress.records(), "record");
        if (progress.total() > 0 && progress.done() > 0) {
            double share = Math.min(1, progress.done() / (double) progress.total());
            int filled = (int) (share * BAR_WIDTH);
            line = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled) + " " + (int) (100 * share) + "%  " + line + "  "
                    + (long) Math.ceil(seconds / share - seconds) + " s left";
        }
        console.redraw(TerminalText.cut(line, Math.max(2, console.errorWidth() - 1)));
    }

    @Override
    public void close() {
        if (drawnAt != started) {
            console.redraw("");
        }
    }
}
