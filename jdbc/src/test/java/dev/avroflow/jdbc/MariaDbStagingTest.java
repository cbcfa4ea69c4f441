package dev.avroflow.jdbc;

import dev.avroflow.jdbc.testing.Servers;

class MariaDbStagingTest extends StagingContract {
    @Override
    String newDatabase() {
        return Servers.mariadb().newDatabase();
    }

    @Override
    String inDialect(String sql) {
        return new MariaDbTest().inDialect(sql);
    }
}
