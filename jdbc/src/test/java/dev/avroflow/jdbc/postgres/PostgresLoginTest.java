package dev.avroflow.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.avroflow.error.UsageException;
import dev.avroflow.jdbc.dialect.Sql;
import dev.avroflow.jdbc.testing.Servers;
import java.sql.Connection;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresLoginTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql:///shop       | ''    | ''        | localhost:5432/shop
            jdbc:postgresql:shop     | db    | 6000      | db:6000/shop
            postgresql://here/shop   | db    | 6000      | here:6000/shop
            postgresql://here:1/shop | /tmp  | 6000      | here:1/shop
            postgresql://:7000/shop  | db    | 6000      | db:7000/shop
            postgresql:///shop       | ::1   | 6000      | [::1]:6000/shop
            postgresql:///shop       | a,b   | 6000      | a:6000,b:6000/shop
            postgresql:///shop       | a,b   | 6000,6001 | a:6000,b:6001/shop
            """)
    void theLocationComesBeforeTheVariables(String location, String host, String port, String expected) {
        assertThat(PostgresLogin.of(location, Map.of("PGHOST", host, "PGPORT", port, "PGPASSWORD", "secret")))
                .hasToString(expected);
    }

    @Test
    void aSocketIsRefusedWithARemedy() {
        assertThatThrownBy(() -> PostgresLogin.of("postgresql:///shop", Map.of("PGHOST", "/sockets")))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("PGHOST", "Put a host in the URL");
    }

    @Test
    void variablesAloneReachAServer() throws Exception {
        Map<String, String> variables = new HashMap<>(Map.of(
                "PGHOST", "127.0.0.1",
                "PGPORT", Integer.toString(Servers.postgres().port()),
                "PGUSER", "postgres",
                "PGSSLMODE", "disable",
                "PGCONNECT_TIMEOUT", "20",
                "PGOPTIONS", "-c search_path=sales"));
        try (Connection connection =
                PostgresLogin.of("postgresql://", variables).connect()) {
            Sql.run(connection, "CREATE DATABASE \"a+b c?\"");
        }
        variables.put("PGDATABASE", "a+b c?");
        try (Connection connection =
                PostgresLogin.of("postgresql://", variables).connect()) {
            assertThat(Sql.texts(
                            connection,
                            "SELECT concat_ws('|', user, current_database(), current_setting('search_path'))"))
                    .containsExactly("postgres|a+b c?|sales");
        }
        variables.put("PGSSLMODE", "require");
        assertThatThrownBy(() -> PostgresLogin.of("postgresql://", variables).connect())
                .hasMessageContaining("SSL");
    }
}
