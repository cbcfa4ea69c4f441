package dev.avroflow.jdbc.write;

import dev.avroflow.batch.Batch;
import dev.avroflow.batch.Vector;
import dev.avroflow.jdbc.dialect.Loader;
import dev.avroflow.jdbc.layout.Shred;
import dev.avroflow.jdbc.layout.Table;
import dev.avroflow.jdbc.write.plan.TablePlan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A batch, encoded for each of a load's tables. */
public final class Part {
    private final Batch batch;
    private final List<TablePlan> tables;
    private final List<Shred> shreds;
    private final List<Loader.Rows> rows;
    private final Vector[] topColumns;
    private final long[][] ids;

    Part(Batch batch, List<TablePlan> tables, List<Shred> shreds, List<Loader.Rows> rows, Vector[] topColumns) {
        this.batch = batch;
        this.tables = tables;
        this.shreds = shreds;
        this.rows = rows;
        this.topColumns = topColumns;
        ids = new long[tables.size()][];
    }

    Batch batch() {
        return batch;
    }

    int bytes() {
        return rows.stream().mapToInt(Loader.Rows::bytes).sum();
    }

    /** A column of the top table, in its held form. */
    Vector topColumn(int position) {
        return topColumns[position];
    }

    /** Gives the rows their {@code _id}, and moves each table's last one on. */
    void number(long[] lastIds) {
        for (int i = 0; i < ids.length; i++) {
            long first = lastIds[i] + 1;
            ids[i] = new long[tables.get(i).table().hasId() ? shreds.get(i).count() : 0];
            Arrays.setAll(ids[i], row -> first + row);
            lastIds[i] += ids[i].length;
        }
    }

    /** The {@code _id} of each record, or none if the top table has no such column. */
    long[] topIds() {
        return ids[0];
    }

    /** Sends one table's rows of some records. */
    void send(Table table, BitSet records, long[] topIds) throws SQLException {
        int position = table.position();
        List<long[]> keys = new ArrayList<>();
        if (table.hasId()) {
            keys.add(position == 0 ? topIds : ids[position]);
        }
        Table parent = table.parent();
        if (parent != null) {
            Shred shred = shreds.get(position);
            long[] parents = parent.position() == 0 ? topIds : ids[parent.position()];
            long[] parentIds = new long[shred.count()];
            Arrays.setAll(parentIds, row -> parents[shred.parentRow(row)]);
            keys.add(parentIds);
        }
        rows.get(position).send(rowsOf(table, records), keys.toArray(long[][]::new));
    }

    /** The records from {@code start} up to, not including, {@code end}. */
    static BitSet range(int start, int end) {
        BitSet records = new BitSet(end);
        records.set(start, end);
        return records;
    }

    private BitSet rowsOf(Table table, BitSet records) {
        Table parent = table.parent();
        Shred shred = shreds.get(table.position());
        if (parent == null || records.cardinality() == batch.size()) {
            return parent == null ? records : range(0, shred.count());
        }
        BitSet parents = rowsOf(parent, records);
        BitSet chosen = new BitSet();
        IntStream.range(0, shred.count())
                .filter(row -> parents.get(shred.parentRow(row)))
                .forEach(chosen::set);
        return chosen;
    }
}
