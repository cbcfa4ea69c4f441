package dev.avroflow.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The system calls by which a run wrote, synced, renamed and deleted the files of a scene, as strace lists them. */
record Trace(List<Call> calls) {
    private static final String WRITES = "write|pwrite64";
    private static final String COMMITS = "f(data)?sync|rename(at2?)?|(un)?link(at)?|rmdir";
    private static final Pattern LINE = Pattern.compile("(\\d+) +(\\w+)\\((.*)");
    private static final Pattern PATH = Pattern.compile("(?<=\\d<|\")/[^>\"]*");

    /** @param number counts this thread's calls of that name */
    record Call(String name, int number, List<Path> paths) {
        boolean is(String names) {
            return name.matches(names);
        }

        Path path() {
            return paths.get(0);
        }

        /** The command under which a run is killed on coming to this call. */
        List<String> killing(Path log) {
            return strace(log, "--trace=" + name, "--inject=" + name + ":signal=KILL:when=" + number);
        }
    }

    static List<String> recording(Path log) {
        return strace(log, "--seccomp-bpf", "--trace=/^(" + WRITES + "|" + COMMITS + ")$", "-y", "-s0");
    }

    static Trace read(Path log, Path disk) throws IOException {
        Map<String, Integer> counts = new HashMap<>();
        List<Call> calls = new ArrayList<>();
        for (String line : Files.readAllLines(log)) {
            Matcher call = LINE.matcher(line);
            if (call.matches()) {
                int number = counts.merge(call.group(1) + call.group(2), 1, Integer::sum);
                List<Path> paths = PATH.matcher(call.group(3))
                        .results()
                        .map(path -> Path.of(path.group()))
                        .toList();
                if (!paths.isEmpty()
                        && paths.get(0).startsWith(disk)
                        && !paths.get(0).startsWith(disk.resolve("temporary"))) {
                    calls.add(new Call(call.group(2), number, paths));
                }
            }
        }
        return new Trace(calls);
    }

    /** The calls that make a commit, and clear up after it. */
    List<Call> commitCalls() {
        return calls.stream().filter(call -> call.is(COMMITS)).toList();
    }

    /** Checks that a power cut at any moment would lose nothing that had its name, or that the run reported. */
    void checkSynced(List<Path> results) {
        assertThat(calls).anyMatch(call -> call.is(WRITES));
        for (int at = 0; at < calls.size(); at++) {
            Call call = calls.get(at);
            Path path = call.path();
            int published = next(at, later -> isPublishing(later) && path.startsWith(later.path()));
            // SQLite syncs all of a journal that it needs, before it changes the database.
            if (call.is(WRITES) && !path.toString().endsWith("-journal")) {
                checkSynced(path, at, published);
            } else if (call.is("unlink.*")
                    && path.toString().endsWith("-journal")
                    && !path.toString().contains(".new")) {
                boolean committing = next(at, Trace::isPublishing) == calls.size();
                if (committing) {
                    checkSynced(path.getParent(), at, calls.size());
                }
            } else if (isPublishing(call)) {
                Path target = call.paths().get(1);
                for (Path result : results) {
                    for (Path up = result.getParent(); up.startsWith(target); up = up.getParent()) {
                        checkSynced(path.resolve(target.relativize(up)), 0, at);
                    }
                }
                checkSynced(target.getParent(), at, next(at, later -> later.is("unlink.*|rmdir")));
            }
        }
    }

    private void checkSynced(Path path, int from, int before) {
        assertThat(calls.subList(from, before))
                .as("a sync of %s", path)
                .anyMatch(call -> call.is("f(data)?sync") && call.path().equals(path));
    }

    private int next(int from, Predicate<Call> test) {
        return IntStream.range(from + 1, calls.size())
                .filter(at -> test.test(calls.get(at)))
                .findFirst()
                .orElse(calls.size());
    }

    private static boolean isPublishing(Call call) {
        return call.is("rename.*|link.*") && call.path().toString().endsWith(".new");
    }

    private static List<String> strace(Path log, String... options) {
        return Stream.concat(Stream.of("strace", "-f", "-qq", "-o", log.toString()), Stream.of(options))
                .toList();
    }
}
