package dev.avroflow.bench.programs;

import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** Loads and dumps the stocks as a careful program would with Apache Avro and JDBC alone. */
public final class JdbcStocks {
    public static final String CREATE_TABLE = "create table stocks (symbol text not null, date text not null,"
            + " open double precision not null, high double precision not null, low double precision not null,"
            + " close double precision not null, volume integer not null, adjusted_close double precision not null)";

    private static final int BATCH = 10_000;
    private static final int VOLUME = 6;
    private static final int COLUMNS = 8;

    private JdbcStocks() {}

    /** Takes {@code load URL FILE} or {@code dump URL FILE SCHEMA}. */
    public static void main(String[] args) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(args[1]);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            if (args[0].equals("load")) {
                statement.execute(CREATE_TABLE);
                load(connection, new File(args[2]));
            } else {
                dump(statement, new File(args[2]), new Schema.Parser().parse(new File(args[3])));
            }
            connection.commit();
        }
    }

    private static void load(Connection connection, File file) throws IOException, SQLException {
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(file, new GenericDatumReader<>());
                PreparedStatement insert =
                        connection.prepareStatement("insert into stocks values (?, ?, ?, ?, ?, ?, ?, ?)")) {
            GenericRecord record = null;
            for (int count = 1; reader.hasNext(); count++) {
                record = reader.next(record);
                for (int i = 0; i < COLUMNS; i++) {
                    insert.setObject(i + 1, i < 2 ? record.get(i).toString() : record.get(i));
                }
                insert.addBatch();
                if (count % BATCH == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
    }

    private static void dump(Statement statement, File file, Schema schema) throws IOException, SQLException {
        statement.setFetchSize(BATCH);
        try (ResultSet rows = statement.executeQuery("select * from stocks");
                DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.setCodec(CodecFactory.snappyCodec()).create(schema, file);
            GenericRecord record = new GenericData.Record(schema);
            while (rows.next()) {
                for (int i = 0; i < COLUMNS; i++) {
                    record.put(
                            i,
                            i < 2
                                    ? rows.getString(i + 1)
                                    : i == VOLUME ? (Object) rows.getInt(i + 1) : (Object) rows.getDouble(i + 1));
                }
                writer.append(record);
            }
        }
    }
}
