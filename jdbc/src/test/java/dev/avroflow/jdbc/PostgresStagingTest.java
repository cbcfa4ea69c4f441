package dev.avroflow.jdbc;

class PostgresStagingTest extends StagingContract {
    @Override
    String newDatabase() {
        return new PostgresTest().newDatabase();
    }
}
