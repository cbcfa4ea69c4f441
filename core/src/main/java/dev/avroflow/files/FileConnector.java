package dev.avroflow.files;

import dev.avroflow.config.Endpoint;
import dev.avroflow.config.Mode;
import dev.avroflow.config.Option;
import dev.avroflow.config.Options;
import dev.avroflow.config.Setting;
import dev.avroflow.connector.Connector;
import dev.avroflow.connector.Context;
import dev.avroflow.connector.DistributedTarget;
import dev.avroflow.connector.FileEncoding;
import dev.avroflow.connector.Format;
import dev.avroflow.connector.Source;
import dev.avroflow.connector.Target;
import dev.avroflow.error.Secrets;
import dev.avroflow.error.UsageException;
import dev.avroflow.storage.FileNames;
import dev.avroflow.storage.InputFile;
import dev.avroflow.storage.LocalStorage;
import dev.avroflow.storage.StagedFile;
import dev.avroflow.storage.Storage;
import dev.avroflow.storage.UnstagedStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** Files, folders, globs and the standard streams, on any storage and in any format. */
public final class FileConnector implements Connector {
    private static final List<Option> FOLDER_OPTIONS =
            List.of(PartFiles.MAX_RECORDS, PartFiles.MAX_SIZE, Partitions.PARTITION_BY);

    @Override
    public boolean handles(Endpoint endpoint) {
        return true;
    }

    @Override
    public List<Option> readOptions() {
        return options(List.of(Option.FORMAT, FileColumns.FILE_COLUMN), Formats.all(), Format::readOptions);
    }

    @Override
    public List<Option> writeOptions() {
        return options(plus(FOLDER_OPTIONS, Option.FORMAT), Formats.all(), Format::writeOptions);
    }

    @Override
    public boolean readsWith(Endpoint endpoint, Option option) {
        return declaredFormat(endpoint)
                .map(format -> readOptions(format).contains(option))
                .orElseGet(() -> readOptions().contains(option));
    }

    @Override
    public boolean writesWith(Endpoint endpoint, Option option) {
        return writeOptions(endpoint, targetFormat(endpoint)).contains(option);
    }

    @Override
    public Source read(Endpoint endpoint, Context context) throws IOException {
        Listing listing = Listing.of(endpoint, context);
        return listing.extend(listing.open(listing.files().size(), context));
    }

    @Override
    public void check(Endpoint endpoint, Schema schema, Context context) throws IOException {
        checkedFormat(endpoint).write(schema, endpoint.options(), context);
    }

    @Override
    public Target<?> write(Endpoint endpoint, Schema schema, String defaultName, Context context) throws IOException {
        Options options = endpoint.options();
        Format format = checkedFormat(endpoint);
        Mode mode = Mode.of(options);
        if (endpoint.location().equals(Endpoint.STANDARD_STREAM)) {
            return new FileTarget<>(
                    "standard output",
                    format.write(schema, options, context),
                    new UnstagedStream(context.standardOutput()),
                    gzipThreads(endpoint, context));
        }
        String location = context.resolve(endpoint.location());
        Storage storage = context.confinement().storage(location);
        if (isFolder(endpoint)) {
            long first = 0;
            if (mode == Mode.APPEND) {
                EarlierParts earlier = EarlierParts.in(location, storage);
                earlier.requireFit(format, schema, context);
                first = earlier.nextNumber();
            }
            return new FolderTarget<>(location, storage, folderLayout(endpoint, schema, context), mode, first);
        }
        StagedFile staged = storage.stageFile(location, mode);
        try {
            Optional<InputFile> existing = mode == Mode.APPEND && !(staged instanceof UnstagedStream)
                    ? storage.file(location)
                            .filter(file -> file.length() > 0)
                            .map(file -> Formats.extensible(file, format, isGzip(endpoint)))
                    : Optional.empty();
            FileEncoding<?> encoding = existing.isPresent()
                    ? format.append(existing.get(), schema, options, context)
                    : format.write(schema, options, context);
            return new FileTarget<>(Secrets.mask(location), encoding, staged, gzipThreads(endpoint, context));
        } catch (IOException | RuntimeException e) {
            staged.close();
            throw e;
        }
    }

    @Override
    public Optional<DistributedTarget> writeDistributed(
            Endpoint endpoint, Schema schema, String defaultName, Context context) throws IOException {
        return isFolder(endpoint)
                ? Optional.of(new DistributedFolder(
                        endpoint, (FolderTarget<?>) write(endpoint, schema, defaultName, context)))
                : Optional.empty();
    }

    @Override
    public Optional<Path> localFile(Endpoint endpoint, Context context) {
        return Optional.of(context.resolve(endpoint.location()))
                .filter(new LocalStorage()::handles)
                .map(LocalStorage::pathOf);
    }

    static PartFiles.Layout<?> folderLayout(Endpoint endpoint, Schema schema, Context context) throws IOException {
        Format format = checkedFormat(endpoint);
        Partitions partitions = new Partitions(schema, endpoint.options());
        String extension = format.extensions().get(0) + (isGzip(endpoint) ? ".gz" : "");
        return PartFiles.Layout.of(
                format.write(schema, endpoint.options(), context),
                partitions,
                extension,
                gzipThreads(endpoint, context),
                endpoint.options());
    }

    private static int gzipThreads(Endpoint endpoint, Context context) {
        return isGzip(endpoint) ? context.threads() : 0;
    }

    private static Format checkedFormat(Endpoint endpoint) {
        Options options = endpoint.options();
        Format format = targetFormat(endpoint);
        options.allowOnly(
                writeOptions(endpoint, format),
                "a " + (isFolder(endpoint) ? "folder" : "file") + " target in " + format.name());
        if (Mode.of(options) == Mode.UPSERT) {
            throw new UsageException("Only a database can be upserted into, and " + endpoint + " is not one.");
        }
        return format;
    }

    static List<Option> readOptions(Format format) {
        return plus(format.readOptions(), Option.FORMAT, Option.SCHEMA, FileColumns.FILE_COLUMN);
    }

    private static List<Option> writeOptions(Endpoint endpoint, Format format) {
        return options(
                plus(isFolder(endpoint) ? FOLDER_OPTIONS : List.of(), Option.FORMAT, Option.MODE),
                List.of(format),
                Format::writeOptions);
    }

    private static Optional<Format> declaredFormat(Endpoint endpoint) {
        return endpoint.options()
                .find(Option.FORMAT)
                .map(Formats::named)
                .or(() -> Formats.byExtension(endpoint.location()));
    }

    private static Format targetFormat(Endpoint endpoint) {
        return declaredFormat(endpoint).orElseGet(() -> {
            if (!isFolder(endpoint)
                    && !endpoint.location().equals(Endpoint.STANDARD_STREAM)
                    && !endpoint.location().startsWith("/dev/")) {
                throw new UsageException("Cannot tell which format to write " + endpoint + " in. End it with / for a"
                        + " folder, or give it an extension or --to-format, one of: "
                        + String.join(", ", Formats.names()) + ".");
            }
            return Formats.named(Setting.of(isFolder(endpoint) ? "avro" : "jsonl", "format"));
        });
    }

    private static boolean isFolder(Endpoint endpoint) {
        return endpoint.location().endsWith("/") || endpoint.location().endsWith(File.separator);
    }

    private static boolean isGzip(Endpoint endpoint) {
        return FileNames.isGzip(endpoint.location())
                || endpoint.options().text(Option.FORMAT).map(FileNames::isGzip).orElse(false);
    }

    private static List<Option> options(List<Option> common, List<Format> formats, Function<Format, List<Option>> own) {
        return Stream.concat(common.stream(), formats.stream().map(own).flatMap(List::stream))
                .toList();
    }

    private static List<Option> plus(List<Option> options, Option... more) {
        return Stream.concat(options.stream(), Stream.of(more)).toList();
    }
}
