// Converts one file to another with Polars, by their extensions. Avro and Parquet are compressed with snappy.
const polars = require("nodejs-polars");
const [source, target] = process.argv.slice(2);

// Unless the frame is one chunk, writeAvro repeats the header between blocks, which no reader accepts.
const frame = source.endsWith(".csv") ? polars.readCSV(source, { rechunk: true }) : polars.readAvro(source);
if (target.endsWith(".csv")) {
  frame.writeCSV(target);
} else if (target.endsWith(".avro")) {
  frame.writeAvro(target, { compression: "snappy" });
} else {
  frame.writeParquet(target, { compression: "snappy" });
}
