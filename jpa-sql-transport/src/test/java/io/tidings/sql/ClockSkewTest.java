package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static io.tidings.sql.Node.ids;
import static io.tidings.sql.Node.look;
import static io.tidings.sql.Node.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.Redelivery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes whose clocks are ten minutes off either way, and whose sessions are in zones a day apart. */
class ClockSkewTest extends OnPostgres {
    private final String h2 = Pools.newH2Url();

    @ParameterizedTest
    @ValueSource(strings = {"auto", "portable", "h2"})
    void nothingIsEarlyOrLateAndNoLeaseIsStolen(String kind) {
        Node behind = skewed(kind, Duration.ofMinutes(-10), "Pacific/Pago_Pago");
        Node ahead = skewed(kind, Duration.ofMinutes(10), "Pacific/Kiritimati");
        IMessageReceiver slow = behind.open(QUEUE);
        IMessageReceiver fast = ahead.open(QUEUE);
        Duration later = Duration.ofMinutes(5);

        ahead.send(QUEUE, message("held"), message("retried"));
        List<Delivery> taken = look(slow);
        assertThat(ids(taken)).containsExactly("held", "retried");
        behind.transport.renewLocks(taken.subList(0, 1));
        behind.transport.redeliver(
                List.of(new Redelivery(taken.get(1), taken.get(1).envelope(), later)));
        behind.send(QUEUE, Node.delayed(message("delayed"), later), message("marker"));
        behind.transport.schedule(QUEUE, message("scheduled"), Instant.now().plus(later));
        ahead.transport.schedule(QUEUE, message("overdue"), Instant.now().minusSeconds(60));

        assertThat(ids(look(fast))).containsExactly("marker", "overdue");
        assertThat(behind.transport.complete(taken.subList(0, 1))).isEmpty();
    }

    private Node skewed(String kind, Duration skew, String zone) {
        HikariConfig config = kind.equals("h2") ? Pools.config(h2) : Pools.config(database);
        config.setConnectionInitSql("set time zone '" + zone + "'");
        DataSource zoned = closing(new HikariDataSource(config));
        Map<String, String> settings =
                Node.settings("sql.lock-duration=5m", "sql.dialect=" + kind.replace("h2", "auto"));
        return closing(new Node(new PlainContext(settings, Node.resources(zoned)) {
            @Override
            public Clock clock() {
                return Clock.offset(super.clock(), skew);
            }
        }));
    }
}
