package dev.avroflow.jdbc.dialect;

import java.io.Serializable;

/**
 * A column of a table or a query.
 *
 * @param filled whether the database gives it a value when an insert leaves it out
 */
public record SqlColumn(String name, SqlType type, boolean nullable, boolean filled) implements Serializable {
    public SqlColumn withType(SqlType other) {
        return new SqlColumn(name, other, nullable, filled);
    }
}
