package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.spi.IMessageReceiver;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Has H2 say how many rows each of the portable claim's queries scans. */
class H2ScaleTest {
    private static final Pattern SCAN_COUNT = Pattern.compile("scanCount: (\\d+)");

    private final List<Integer> scans = new CopyOnWriteArrayList<>();
    private final Thread tester = Thread.currentThread();
    private volatile boolean explaining;

    @Test
    void claimsPassOverDelayedRowsAndTheRowsOfBlockedKeys() {
        try (HikariDataSource pool = new HikariDataSource(Pools.config(Pools.newH2Url()));
                Node node = Node.on(spy(DataSource.class, pool))) {
            IMessageReceiver receiver = node.open(QUEUE);
            node.transport.send(QUEUE, Node.many(3_000, i -> Node.delayed(Node.message("later"), Duration.ofHours(1))));
            node.transport.send(QUEUE, Node.many(3_000, i -> Node.keyed("blocked", "k")));
            Node.take(receiver, 1);
            node.send(QUEUE, Node.message("plain"), Node.keyed("free", "other"), Node.keyed("blocked", "k"));

            explaining = true;
            assertThat(node.drain(receiver, 2)).containsExactly("plain", "free");
            assertThat(Node.look(receiver)).isEmpty();
            explaining = false;

            assertThat(scans).isNotEmpty().allMatch(rows -> rows < 20);
        }
    }

    /** Wraps a datasource and its connections, to explain each query on the messages with its own parameters. */
    private <T> T spy(Class<T> type, T target) {
        return Proxies.of(type, (proxy, method, arguments) -> {
            Object result = method.invoke(target, arguments);
            if (result instanceof Connection connection) {
                return spy(Connection.class, connection);
            }
            if (explaining
                    && Thread.currentThread().equals(tester)
                    && result instanceof PreparedStatement statement
                    && arguments[0] instanceof String sql
                    && sql.matches("(?is)select.*tidings_message.*")) {
                return explained(statement, ((Connection) target).prepareStatement("explain analyze " + sql));
            }
            return result;
        });
    }

    private PreparedStatement explained(PreparedStatement statement, PreparedStatement explain) {
        return Proxies.of(PreparedStatement.class, (proxy, method, arguments) -> {
            if (method.getName().startsWith("set") || method.getName().equals("close")) {
                method.invoke(explain, arguments);
            } else if (method.getName().equals("executeQuery")) {
                try (ResultSet plan = explain.executeQuery()) {
                    plan.next();
                    SCAN_COUNT
                            .matcher(plan.getString(1))
                            .results()
                            .forEach(count -> scans.add(Integer.valueOf(count.group(1))));
                }
            }
            return method.invoke(statement, arguments);
        });
    }
}
