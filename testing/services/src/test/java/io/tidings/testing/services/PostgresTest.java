package io.tidings.testing.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PostgresTest {
    @Test
    void aKilledServerComesBackWithWhatWasCommitted() {
        try (Postgres postgres = Postgres.start()) {
            Database database = postgres.createDatabase();
            database.execute("create table kept as select 42");

            postgres.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            postgres.restart();

            assertThat(database.number("select * from kept")).isEqualTo(42);
            assertThat(database.column("show fsync")).containsExactly("on");
        }
    }

    @Test
    void aProxyCutsSilencesAndRestoresConnections() throws SQLException {
        try (Postgres postgres = Postgres.start();
                TcpProxy proxy = TcpProxy.to(postgres.port())) {
            Database database = postgres.createDatabase().through(proxy.port());
            try (Connection connection = database.connect()) {
                proxy.refuse();
                assertThat(connection.isValid(30)).isFalse();
                assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            }

            proxy.restore();
            try (Connection connection = database.connect()) {
                proxy.blackHole();
                assertThat(connection.isValid(1)).isFalse();
            }

            proxy.restore();
            assertThat(database.number("select 1")).isEqualTo(1);
        }
    }
}
