package dev.avroflow.cli.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.avroflow.cli.Cli;
import dev.avroflow.testing.Apache;
import dev.avroflow.testing.Project;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;

/** Apache's avro-tools, run in this JVM with a class loader of its own. */
final class RealTools {
    static final Path JAR = Project.ROOT.resolve("cli/target/peers/avro-tools.jar");
    private static final ClassLoader LOADER = loader(JAR, ClassLoader.getPlatformClassLoader());

    // Its RPC commands need this setting. It is read once, and is gone before our own copy of Avro could see it.
    static {
        String trusted = "org.apache.avro.SERIALIZABLE_PACKAGES";
        System.setProperty(trusted, "org.apache.avro.ipc");
        try {
            Class.forName("org.apache.avro.util.ClassSecurityValidator", true, LOADER);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        } finally {
            System.clearProperty(trusted);
        }
    }

    private RealTools() {}

    static Cli run(Object... args) {
        return pipe(new byte[0], args);
    }

    /** Some of its commands print to the process's streams, so those are swapped meanwhile. */
    static Cli pipe(byte[] input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        PrintStream oldOut = System.out;
        PrintStream oldErr = System.err;
        System.setOut(new PrintStream(out, true, UTF_8));
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            int exit = start(new ByteArrayInputStream(input), System.out, System.err, args);
            return new Cli(exit, out.toByteArray(), err.toString(UTF_8));
        } finally {
            System.setOut(oldOut);
            System.setErr(oldErr);
        }
    }

    /** Returns the exit code that a shell would see. */
    static int start(InputStream in, PrintStream out, PrintStream err, Object... args) {
        List<String> words = Arrays.stream(args).map(String::valueOf).toList();
        try {
            return within(LOADER, () -> {
                Class<?> main = LOADER.loadClass("org.apache.avro.tool.Main");
                Constructor<?> constructor = main.getDeclaredConstructor();
                constructor.setAccessible(true);
                var tools = main.getDeclaredField("tools");
                tools.setAccessible(true);
                Object tool = ((Map<?, ?>) tools.get(constructor.newInstance())).get(words.get(0));
                Method run = tool.getClass()
                        .getMethod("run", InputStream.class, PrintStream.class, PrintStream.class, List.class);
                return (int) run.invoke(tool, in, out, err, words.subList(1, words.size())) & 0xff;
            });
        } catch (InvocationTargetException e) {
            err.println(e.getCause());
            return 1;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Compiles the Java files in a folder against the jar, and applies its class Probe, a function of text. */
    @SuppressWarnings("unchecked")
    static String probe(Path folder, String argument) throws Exception {
        List<String> args = new ArrayList<>(
                List.of("-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", JAR.toString(), "-d", folder.toString()));
        try (Stream<Path> files = Files.walk(folder)) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(args::add);
        }
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int exit = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, args.toArray(String[]::new));
        assertThat(exit).as(messages.toString(UTF_8)).isZero();
        ClassLoader loader = loader(folder, LOADER);
        return within(
                loader,
                () -> ((UnaryOperator<String>)
                                loader.loadClass("Probe").getConstructor().newInstance())
                        .apply(argument));
    }

    /** Asserts that both programs give the same exit code and, if that is 0, the same output. */
    static Cli assertSame(byte[] input, Object... args) {
        Cli theirs = pipe(input, args);
        Cli ours = Cli.pipe(input, args);
        String about = Arrays.toString(args) + "\n" + theirs.err() + ours.err();
        assertThat(ours.exit()).as(about).isEqualTo(theirs.exit());
        if (theirs.exit() == 0) {
            assertThat(new String(ours.bytes(), ISO_8859_1))
                    .as(about)
                    .isEqualTo(new String(theirs.bytes(), ISO_8859_1));
        }
        return ours;
    }

    static Cli assertSameOutput(Object... args) {
        return assertSame(new byte[0], args);
    }

    /** A container as Apache's library reads it: schema, codec, the user's metadata and the records. */
    static List<String> content(byte[] container) throws IOException {
        GenericData data = new GenericData().setFastReaderEnabled(false);
        try (DataFileStream<Object> in =
                new DataFileStream<>(new ByteArrayInputStream(container), new GenericDatumReader<>(null, null, data))) {
            List<String> content = new ArrayList<>(List.of(in.getSchema().toString(), in.getMetaString("avro.codec")));
            in.getMetaKeys().stream()
                    .filter(key -> !key.startsWith("avro."))
                    .sorted()
                    .forEach(key -> content.add(key + Arrays.toString(in.getMeta(key))));
            List<Object> records = new ArrayList<>();
            in.forEach(records::add);
            content.addAll(Apache.comparable(in.getSchema(), records));
            return content;
        }
    }

    /** The text of each file in a folder, by its path. */
    static Map<String, String> tree(Path folder) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.put(folder.relativize(file).toString(), Files.readString(file));
            }
        }
        return texts;
    }

    private static <T> T within(ClassLoader loader, Callable<T> work) throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        try {
            return work.call();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    private static ClassLoader loader(Path path, ClassLoader parent) {
        try {
            return new URLClassLoader(new URL[] {path.toUri().toURL()}, parent);
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
