package dev.avroflow.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times whole processes: the median of some runs, the peak of their memory, and a digest of what they wrote. */
final class Stopwatch {
    private static final String OWN_TIME = "seconds=";

    record Result(String name, double seconds, long peakMegabytes, long bytes, String content) {}

    private final Site site;
    private final int runs;
    private final IdentityHashMap<Contender, Result> measured = new IdentityHashMap<>();

    Stopwatch(Site site, int runs) {
        this.site = site;
        this.runs = runs;
    }

    /** A contender that stands in several rows is timed once. */
    Result measure(Contender contender) throws Exception {
        Result result = measured.get(contender);
        if (result == null) {
            result = run(contender);
            measured.put(contender, result);
        }
        return result;
    }

    private Result run(Contender contender) throws Exception {
        double[] seconds = new double[runs];
        long peak = 0;
        String printed = "";
        for (int i = 0; i < runs; i++) {
            site.clearOutput();
            List<?> command = contender.command().call();
            // One run's write-back must not slow the next.
            site.execute(List.of("sync"));
            cacheInputs(command);
 long start = System.nanoTime();
            Process process = site.start(command, site.printed());
            while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, peakKilobytes(process));
            }
            seconds[i] = (System.nanoTime() - start) / 1e9;
            site.requireSuccess(process, command);
            printed = Files.size(site.printed()) < 1_000 ? new String(Files.readAllBytes(site.printed()), UTF_8) : "";
            if (printed.startsWith(OWN_TIME)) {
                seconds[i] = Double.parseDouble(printed.substring(OWN_TIME.length(), printed.indexOf('\n')));
                printed = printed.substring(printed.indexOf('\n') + 1);
            }
        }
        Arrays.sort(seconds);
        String content = contender.output() == null
                ? printed.strip()
                : Digest.of(contender.output().call());
        return new Result(contender.name(), seconds[runs / 2], peak / 1024, site.outputSize(), content);
    }

    /** Both sides read from memory, whatever the system has dropped from its cache meanwhile. */
    private static void cacheInputs(List<?> command) throws IOException {
        for (Object argument : command) {
            if (argument instanceof Path path && Files.isRegularFile(path)) {
                Files.copy(path, OutputStream.nullOutputStream());
            }
        }
    }

    /** The kernel's high-water mark of resident memory, which only Linux shows. */
    private static long peakKilobytes(Process process) {
        try {
            Matcher mark = Pattern.compile("VmHWM:\\s*(\\d+)")
                    .matcher(Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status")));
            return mark.find() ? Long.parseLong(mark.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
