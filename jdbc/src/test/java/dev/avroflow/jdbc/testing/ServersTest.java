package dev.avroflow.jdbc.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServersTest {
    @Test
    void eachServerGivesFreshDatabases() throws SQLException {
        for (Server server : List.of(Servers.postgres(), Servers.mariadb())) {
            for (int i = 0; i < 2; i++) {
                try (Connection connection = DriverManager.getConnection(server.newDatabase());
                        Statement statement = connection.createStatement()) {
                    assertThat(statement.executeUpdate("CREATE TABLE t (a INT)"))
                            .isZero();
                }
            }
        }
    }
}
