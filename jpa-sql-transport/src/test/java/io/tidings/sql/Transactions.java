package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static io.tidings.sql.Node.ids;
import static io.tidings.sql.Node.keyed;
import static io.tidings.sql.Node.look;
import static io.tidings.sql.Node.message;
import static io.tidings.sql.Node.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import jakarta.persistence.spi.PersistenceProvider;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the transport does in real JTA transactions, on one database, dialect and JPA provider. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Transactions {
    private static final Duration HOUR = Duration.ofHours(1);

    record Setup(
            String url,
            String user,
            String password,
            boolean autoCommit,
            PersistenceProvider jpa,
            String dialect,
            int orders) {}

    private final Setup setup;
    private AgroalDataSource pool;
    private Node node;
    private Address.Queue queue;
    private IMessageReceiver receiver;

    Transactions(Setup setup) {
        this.setup = setup;
    }

    @BeforeAll
    void connect() throws SQLException {
        pool = pool(10);
        node = node(pool);
    }

    @BeforeEach
    void openQueue() {
        queue = newQueue();
        receiver = node.open(queue);
    }

    @AfterEach
    void closeReceiver() {
        receiver.close();
    }

    @AfterAll
    void disconnect() {
        node.close();
        pool.close();
    }

    @Test
    void aSendIsDeliveredOnlyOnceItsTransactionHasCommitted() throws Exception {
        Jta.rollBack(() -> node.send(queue, message("rolled back"), keyed("rolled back too", "k")));
        Jta.Open open = Jta.begin(() -> node.send(queue, message("committed")));
        assertThat(look(receiver)).isEmpty();

        open.commit();

        assertThat(ids(look(receiver))).containsExactly("committed");
    }

    @Test
    void aDelayCountsFromItsSendHoweverOldTheTransactionIs() throws Exception {
        Duration delay = Duration.ofMillis(500);
        AtomicReference<Instant> sentAt = new AtomicReference<>();
        Jta.commit(() -> {
            node.send(newQueue(), message("first"));
            Instant begun = Instant.now();
            await().until(() -> Instant.now().isAfter(begun.plus(delay)));
            sentAt.set(Instant.now());
            node.send(queue, Node.delayed(message("delayed"), delay));
        });

        take(receiver, 1);

        assertThat(Instant.now()).isAfter(sentAt.get().plus(delay));
    }

    @Test
    void aCompletionThatRollsBackLeavesTheLeaseAsItWas() throws Exception {
        node.send(queue, message("m"));
        List<Delivery> held = take(receiver, 1);

        Jta.rollBack(() -> assertThat(node.transport.complete(held)).isEmpty());
        assertThat(node.status(queue).backlog()).isOne();
        Jta.commit(() -> assertThat(node.transport.complete(held)).isEmpty());

        assertThat(node.status(queue).backlog()).isZero();
        Jta.commit(() -> assertThat(node.transport.complete(held)).isEqualTo(held));
    }

    @Test
    void schedulingCancellingAndDeduplicationIdsRollBackWithTheirTransaction() throws Exception {
        OutgoingMessage once = new OutgoingMessage(message("once").envelope(), Duration.ZERO, "id");
        List<String> tokens = new ArrayList<>();
        Jta.IStep schedule = () -> tokens.add(node.transport.schedule(
                queue, keyed("later", "k"), Instant.now().plus(HOUR)));
        Jta.rollBack(schedule);
        Jta.commit(schedule);
        Jta.rollBack(() -> assertThat(node.transport.cancel(tokens.get(1))).isTrue());
        Jta.rollBack(() -> node.send(queue, once));

        Jta.commit(() -> {
            node.send(queue, once);
            node.send(queue, once);
            node.send(queue, message("after the duplicate"));
        });

        assertThat(tokens.stream().map(node.transport::cancel)).containsExactly(false, true);
        assertThat(ids(look(receiver))).containsExactly("once", "after the duplicate");
    }

    @Test
    void openTransactionsCreateTheSameQueueWithoutWaitingForEachOther() throws Exception {
        Address.Queue fresh = newQueue();
        Jta.Open first = Jta.begin(() -> node.send(fresh, message("first")));
        Jta.Open second = Jta.begin(() -> node.send(fresh, message("second")));
        first.commit();
        second.commit();

        node.send(fresh, message("third"));

        try (IMessageReceiver opened = node.transport.openReceiver(DestinationDeclaration.of(fresh))) {
            assertThat(ids(look(opened))).containsExactly("first", "second", "third");
        }
        assertThat(node.transport.inspect(Set.of()))
                .filteredOn(status -> status.source().equals(fresh))
                .hasSize(1);
    }

    @Test
    void withoutTopologyASendToAMissingQueueThrowsAndTheTransactionGoesOn() throws Exception {
        Address.Queue missing = newQueue();
        try (Node strict = node(pool, "topology=none")) {
            Jta.commit(() -> {
                assertThatThrownBy(() -> strict.send(missing, message("lost")))
                        .isInstanceOf(DestinationNotFoundException.class)
                        .hasMessageContaining(missing.name());
                strict.send(queue, message("kept"));
            });
        }

        assertThat(ids(look(receiver))).containsExactly("kept");
    }

    @Test
    void everyTransactionalCallWorksOnAPoolOfOne() throws Exception {
        try (AgroalDataSource single = pool(1);
                Node alone = node(single, "sql.notifications=false")) {
            IMessageReceiver own = alone.open(queue);
            alone.send(queue, keyed("first", "k"));
            List<Delivery> held = take(own, 1);

            Jta.commit(() -> {
                alone.send(newQueue(), message("to a new queue"));
                alone.send(new Address.Topic("unheard"), message("to nobody"));
                alone.send(queue, new OutgoingMessage(keyed("second", "k").envelope(), Duration.ZERO, "id"));
                alone.transport.cancel(alone.transport.schedule(queue, message("cancelled"), Instant.now()));
                alone.transport.recordHandled(queue, "first");
                alone.transport.complete(held);
            });

            assertThat(ids(look(own))).containsExactly("second");
        }
    }

    @Test
    void thirtyTwoThreadsOnAPoolOfTenSendExactlyWhatTheyCommit() throws Exception {
        Jta.commit(() -> execute("create table orders (id varchar(20) primary key)"));
        AtomicInteger next = new AtomicInteger();
        List<String> committed = IntStream.range(0, setup.orders())
                .filter(i -> i % 10 != 0)
                .mapToObj(i -> "o" + i)
                .toList();
        Future<List<String>> received = Node.inBackground(() -> node.drain(receiver, committed.size()));

        Node.atOnce(32, thread -> () -> {
            for (int i = next.getAndIncrement(); i < setup.orders(); i = next.getAndIncrement()) {
                String id = "o" + i;
                Jta.Open order = Jta.begin(() -> {
                    execute("insert into orders values ('" + id + "')");
                    node.send(queue, message(id));
                });
                if (i % 10 == 0) {
                    order.rollback();
                } else {
                    order.commit();
                }
            }
            return true;
        });

        assertThat(received.get().stream().sorted())
                .isEqualTo(committed.stream().sorted().toList());
        assertThat(node.status(queue).backlog()).isZero();
        Jta.commit(() -> assertThat(execute("delete from orders")).isEqualTo(committed.size()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondTransactionWaitsToLearnWhetherTheFirstHasHandledAMessage(boolean firstCommits) throws Exception {
        String id = "a foreign id \0 " + "x".repeat(5_000);
        Jta.Open first = Jta.begin(
                () -> assertThat(node.transport.recordHandled(queue, id)).isTrue());
        Future<Boolean> second = Node.inBackground(() -> {
            AtomicBoolean recorded = new AtomicBoolean();
            Jta.commit(() -> recorded.set(node.transport.recordHandled(queue, id)));
            return recorded.get();
        });
        assertThatThrownBy(() -> second.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        if (firstCommits) {
            first.commit();
        } else {
            first.rollback();
        }

        assertThat(second.get()).isEqualTo(!firstCommits);
    }

    @Test
    void theInboxIsKeptAndPrunedForEachServiceApart() throws Exception {
        try (Node other = node(pool, "service=billing")) {
            Jta.commit(
                    () -> assertThat(node.transport.recordHandled(queue, "m")).isTrue());
            Jta.commit(() ->
                    assertThat(node.transport.recordHandled(newQueue(), "m")).isTrue());
            Jta.commit(
                    () -> assertThat(other.transport.recordHandled(queue, "m")).isTrue());

            node.transport.pruneInbox(HOUR);
            other.transport.pruneInbox(Duration.ZERO);

            Jta.rollBack(
                    () -> assertThat(node.transport.recordHandled(queue, "m")).isFalse());
            Jta.rollBack(
                    () -> assertThat(other.transport.recordHandled(queue, "m")).isTrue());
        }
    }

    @Test
    void anOlderMessageThatCommitsLateWaitsForTheOneThatHoldsItsKey() throws Exception {
        Jta.Open slow = Jta.begin(() -> node.send(queue, keyed("older", "k")));
        node.send(queue, keyed("newer", "k"));
        List<Delivery> held = take(receiver, 1);
        slow.commit();

        assertThat(look(receiver)).isEmpty();
        node.transport.complete(held);

        assertThat(ids(take(receiver, 1))).containsExactly("older");
    }

    @Test
    void aMessageSentWhileItsKeysLastMessageIsBeingCompletedIsNotStranded() throws Exception {
        node.send(queue, keyed("last", "k"));
        List<Delivery> held = take(receiver, 1);
        Jta.Open completing = Jta.begin(() -> node.transport.complete(held));
        node.send(queue, keyed("next", "k"));
        assertThat(look(receiver)).isEmpty();

        completing.commit();

        assertThat(ids(look(receiver))).containsExactly("next");
    }

    @Test
    void aMessageThatCommitsAfterItsKeyHasEmptiedIsNotStranded() throws Exception {
        node.send(queue, keyed("last", "k"));
        Jta.Open sending = Jta.begin(() -> node.send(queue, keyed("next", "k")));
        assertThat(node.drain(receiver, 1)).containsExactly("last");
        assertThat(look(receiver)).isEmpty();

        sending.commit();

        assertThat(ids(look(receiver))).containsExactly("next");
    }

    @Test
    void aKeyedMessageWhoseCancellationRollsBackAfterItFellDueIsDelivered() throws Exception {
        String token = node.transport.schedule(queue, keyed("m", "k"), Instant.now());
        Jta.Open cancelling = Jta.begin(() -> node.transport.cancel(token));
        Future<List<Delivery>> received = Node.inBackground(() -> take(receiver, 1));
        assertThatThrownBy(() -> received.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        cancelling.rollback();

        assertThat(ids(received.get())).containsExactly("m");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDatasourceThatIgnoresTransactionsIsRefusedBeforeAnythingIsSent(boolean autoCommit) throws Exception {
        HikariConfig config = Pools.config(setup.url());
        config.setUsername(setup.user());
        config.setPassword(setup.password());
        config.setAutoCommit(autoCommit);
        try (HikariDataSource plain = new HikariDataSource(config);
                Node misled = node(plain)) {
            Jta.commit(() -> assertThatThrownBy(() -> misled.send(queue, message("m")))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll("'pool'", "JTA"));
        }

        assertThat(look(receiver)).isEmpty();
    }

    private static Address.Queue newQueue() {
        return new Address.Queue(QUEUE.name() + UUID.randomUUID());
    }

    private AgroalDataSource pool(int size) throws SQLException {
        return Jta.pool(setup.url(), setup.user(), setup.password(), size, setup.autoCommit());
    }

    private Node node(DataSource source, String... lines) {
        Map<String, String> settings = Node.settings(lines);
        settings.put("tidings.sql.dialect", setup.dialect());
        return new Node(Jta.context(settings, Node.resources(source, setup.jpa())));
    }

    private int execute(String sql) throws Exception {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }
}
