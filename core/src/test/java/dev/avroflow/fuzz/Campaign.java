package dev.avroflow.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.error.AvroflowException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fuzzes subjects in one JVM with a small heap. The property {@code fuzz.scale} multiplies the trials, and
 * {@code fuzz.seed} chooses others. Each trial has a seed of its own, so a fault comes back whatever the scale.
 */
public final class Campaign {
    private static final long MOST_CPU_NANOS = TimeUnit.SECONDS.toNanos(20);
    private static final long MOST_WAIT_NANOS = TimeUnit.MINUTES.toNanos(5);
    /** As the engine's workers have. */
    private static final long STACK_SIZE = 64 << 20;

    private static final Pattern UNCLEAR =
            Pattern.compile("^$|\\bjava\\.[a-z]+\\.|[a-z]Exception\\b|: null\\.( |$)|out of bounds");

    @SuppressWarnings("ArrayRecordComponent") // Trials are never compared.
    private record Running(String name, byte[] input, long cpu, long clock) {}

    private final Path faultFolder;
    private final Set<String> faults = new HashSet<>();
    private volatile Running running;

    private Campaign(Path faultFolder) {
        this.faultFolder = faultFolder;
    }

    /** Prints the counts, and fails for any fault. The inputs that caused one are left in target/fuzz. */
    public static void run(Path folder, Class<?>... subjects) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",

                // Only a long run repays the optimising compiler.
                "-XX:TieredStopAtLevel=" + (Integer.getInteger("fuzz.scale", 1) < 10 ? 1 : 4),
                "-XX:-OmitStackTraceInFastThrow",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path")));
        Stream.of("fuzz.scale", "fuzz.seed", "project.root", "user.timezone", "user.language", "user.country")
                .filter(name -> System.getProperty(name) != null)
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.add(Campaign.class.getName());
        Stream.of(subjects).map(Class::getName).forEach(command::add);
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            child.getOutputStream().close();
            String report = new String(child.getInputStream().readAllBytes(), UTF_8);
            System.out.print(report);
            assertThat(child.waitFor()).as(report).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    public static void main(String[] subjects)
            throws ReflectiveOperationException, IOException, InterruptedException, ExecutionException {
        Campaign campaign = new Campaign(Files.createDirectories(Path.of("target", "fuzz")));
        for (String name : subjects) {
            Subject subject = Class.forName(name)
                    .asSubclass(Subject.class)
                    .getConstructor(Path.class)
                    .newInstance(Files.createTempDirectory("subject"));
            campaign.watch(new FutureTask<>(() -> campaign.fuzz(subject)));
        }
        System.exit(campaign.faults.isEmpty() ? 0 : 1);
    }

    // A hang is told by the time on a core, which a busy machine does not stretch.
    private void watch(FutureTask<String> work) throws IOException, InterruptedException, ExecutionException {
        running = null;
        Thread worker = new Thread(null, work, "fuzz", STACK_SIZE);
        worker.start();
        for (; worker.isAlive(); worker.join(500)) {
            long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId());
            Running trial = running;
            if (trial != null
                    && (cpu - trial.cpu() > MOST_CPU_NANOS || System.nanoTime() - trial.clock() > MOST_WAIT_NANOS)) {
                AssertionError hang = new AssertionError("It hangs");
                hang.setStackTrace(worker.getStackTrace());
                report(trial, hang);
                System.exit(1);
            }
        }
        System.out.println(work.get());
    }

    private String fuzz(Subject subject) throws IOException {
        String name = subject.getClass().getSimpleName();
        long trials = (long) subject.trials() * Integer.getInteger("fuzz.scale", 1);
        Map<String, Integer> counts = new TreeMap<>();
        for (long number = 0; number < trials; number++) {
            Subject.Trial trial = subject.next(new Mutator((Long.getLong("fuzz.seed", 0) << 32) + number));
            running = new Running(
                    name + "-" + number,
                    trial.input(),
                    ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime(),
                    System.nanoTime());
            counts.merge(outcome(trial), 1, Integer::sum);
        }
        // A subject whose inputs are all refused, or never judged, tests less than it seems to.
        assertThat(counts).as(name).containsKeys("confirmed", "refused");
        return name + ": " + trials + " inputs " + counts;
    }

    private String outcome(Subject.Trial trial) throws IOException {
        try {
            return trial.check().run(trial.input()).name().toLowerCase(Locale.ROOT);
        } catch (IOException | RuntimeException | Error failure) {
            if (failure instanceof AvroflowException
                    && !UNCLEAR.matcher(failure.getMessage()).find()) {
                return "refused";
            }
            report(running, failure);
            return "faults";
        }
    }

    /** Reports the first fault that arises at each place. */
    private void report(Running trial, Throwable fault) throws IOException {
        List<StackTraceElement> frames = Stream.of(fault.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.avroflow."))
                .limit(6)
                .toList();
        if (faults.add(fault.getClass() + frames.stream().limit(2).toList().toString())) {
            Path input = Files.write(faultFolder.resolve(trial.name()), trial.input());
            System.out.printf("FAULT for %s: %.900s%n", input, fault);
            frames.forEach(frame -> System.out.println("    at " + frame));
        }
    }
}
