package dev.avroflow.jdbc.write;

import dev.avroflow.jdbc.database.Database;
import dev.avroflow.jdbc.dialect.Dialect;
import dev.avroflow.jdbc.dialect.InsertLoader;
import dev.avroflow.jdbc.layout.Table;
import dev.avroflow.jdbc.write.plan.TablePlan;
import dev.avroflow.jdbc.write.plan.WritePlan;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Deletes all the descendants of rows of the top table. Its statements last as long as the connection. */
final class ChildDeletes {
    private final List<PreparedStatement> deepestFirst = new ArrayList<>();

    ChildDeletes(Database database, WritePlan plan, Site site) throws SQLException {
        Dialect dialect = database.dialect();
        for (int i = plan.tables().size() - 1; i > 0; i--) {
            String ids = "?";
            String rows = "";
            for (Table step : plan.tables().get(i).table().lineage()) {
                if (step.parent() != null) {
                    TablePlan child = plan.tables().get(step.position());
                    rows = " FROM " + dialect.quote(site.nameOf(child)) + " WHERE " + dialect.quote(child.parentId())
                            + " IN (" + ids + ")";
                    ids = "SELECT " + dialect.quote(child.id()) + rows;
                }
            }
            deepestFirst.add(database.connection().prepareStatement("DELETE" + rows));
        }
    }

    /** Takes the {@code _id} of each row, which is looked at only if the table has children. */
    void deleteOf(LongStream parents) throws SQLException {
        long[] ids = deepestFirst.isEmpty() ? new long[0] : parents.toArray();
        for (PreparedStatement delete : ids.length == 0 ? List.<PreparedStatement>of() : deepestFirst) {
            for (long id : ids) {
                delete.setLong(1, id);
                delete.addBatch();
            }
            InsertLoader.runBatch(delete);
        }
    }
}
