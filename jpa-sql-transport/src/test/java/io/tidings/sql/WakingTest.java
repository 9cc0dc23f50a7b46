package io.tidings.sql;

import static io.tidings.sql.Node.NO_POLLING;
import static io.tidings.sql.Node.QUEUE;
import static io.tidings.sql.Node.ids;
import static io.tidings.sql.Node.message;
import static io.tidings.sql.Node.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.Address;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.testing.services.Database;
import io.tidings.testing.services.Postgres;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How a waiting receiver learns of work, also after the database or a connection has failed. */
class WakingTest extends OnPostgres {
    @Test
    void aPublishOnAnotherNodeWakesASubscriberAtOnceOrWhenItIsDue() throws Exception {
        Address.Topic topic = new Address.Topic("events");
        IMessageReceiver receiver = node(NO_POLLING).open(topic.subscription("billing"));
        Node sender = node(NO_POLLING);
        patiently().until(() -> listeners(database).size() == 1);

        assertWoken(receiver, () -> sender.send(topic, message("m")));
        assertWoken(receiver, () -> sender.send(topic, Node.delayed(message("m"), Duration.ofMillis(300))));
        assertWoken(
                receiver,
                () -> sender.transport.schedule(
                        topic, message("m"), Instant.now().plusMillis(300)));
    }

    @Test
    void theSendOfAQuietNodeWakesItsOwnReceiversAndThoseOfOthers() throws Exception {
        Node sender = closing(new Node(new PlainContext(Node.settings(NO_POLLING), Node.resources(pool)) {
            @Override
            public ThreadFactory threads() {
                return work -> new Thread(() -> {}); // so that no notifier can do it
            }
        }));
        Address.Queue own = new Address.Queue("own");
        IMessageReceiver near = sender.open(own);
        IMessageReceiver far = node(NO_POLLING).open(QUEUE);
        patiently().until(() -> listeners(database).size() == 1);

        assertWoken(far, () -> sender.send(QUEUE, message("m")));
        assertWoken(near, () -> sender.send(own, message("m")));
    }

    @Test
    void aSendIsStoredOnceEvenIfTheDatabaseRefusesToNotify() {
        database.execute("alter function pg_notify rename to refused");
        Node node = node().ensure(QUEUE);

        node.send(QUEUE, message("m"));

        assertThat(node.status(QUEUE).backlog()).isEqualTo(1);
    }

    @Test
    void withoutNotificationsPollingDelivers() throws Exception {
        IMessageReceiver receiver = node("sql.notifications=false").open(QUEUE);
        Node sender = node();

        assertWoken(receiver, () -> sender.send(QUEUE, message("m")));
        assertThat(listeners(database)).isEmpty();
    }

    @Test
    void aListeningConnectionThatDiesIsReplacedAndWhatItMissedIsFound() throws Exception {
        IMessageReceiver receiver = node(NO_POLLING).open(QUEUE);
        Node sender = node(NO_POLLING);
        patiently().until(() -> listeners(database).size() == 1);
        String first = listeners(database).get(0);

        assertWoken(receiver, () -> {
            database.execute("select pg_terminate_backend(" + first + ")");
            patiently().until(() -> !listeners(database).contains(first));
            sender.send(QUEUE, message("m"));
        });

        patiently().until(() -> listeners(database).size() == 1);
        assertWoken(receiver, () -> sender.send(QUEUE, message("m")));
    }

    @Test
    void afterACrashOfTheServerNothingIsLostAndNotificationsReturnWithOneWarning() throws Exception {
        Postgres server = closing(Postgres.start());
        Database own = server.createDatabase();
        Node consumer = closing(Node.on(own.dataSource(), NO_POLLING));
        Node sender = closing(Node.on(own.dataSource(), NO_POLLING));
        IMessageReceiver receiver = consumer.open(QUEUE);
        patiently().until(() -> listeners(own).size() == 1);
        sender.send(QUEUE, message("before"));
        Log log = closing(new Log());

        server.kill();
        assertThatThrownBy(() -> sender.send(QUEUE, message("during")))
                .isInstanceOf(TransportUnavailableException.class);
        assertThatThrownBy(() -> Node.look(receiver)).isInstanceOf(TransportUnavailableException.class);
        assertThatThrownBy(consumer.transport::connect).isInstanceOf(TransportUnavailableException.class);
        await("several failed attempts to listen")
                .during(Duration.ofMillis(3_500))
                .atMost(Node.PATIENCE)
                .until(() -> !log.lines("WARNING").isEmpty());
        server.restart();

        assertThat(consumer.drain(receiver, 1)).containsExactly("before");
        patiently().until(() -> listeners(own).size() == 1);
        assertWoken(receiver, () -> sender.send(QUEUE, message("m")));
        assertThat(log.lines("WARNING")).hasSize(1);
    }

    @Test
    void fiftyIdleReceiversShareOnePollAndTwoConnections() throws Exception {
        Counted counted = new Counted(pool);
        Node node = closing(Node.on(counted.dataSource(), "sql.max-polling-interval=500ms"));
        List<IMessageReceiver> receivers = IntStream.range(0, 50)
                .mapToObj(i -> node.open(new Address.Queue("q" + i)))
                .toList();
        List<Future<List<Delivery>>> waits = receivers.stream()
                .map(receiver -> Node.inBackground(() -> take(receiver, 1)))
                .toList();
        patiently().until(() -> listeners(database).size() == 1);

        // The start, when each receiver looks for itself, is over once two seconds pass like this.
        patiently().pollInterval(Duration.ofSeconds(2)).untilAsserted(() -> {
            Counted.Usage usage = counted.sinceLastAsked();
            assertThat(usage.mostAtOnce()).isEqualTo(2);
            assertThat(usage.loans()).isBetween(1, 40);
        });

        IntStream.range(0, 50).forEach(i -> node.send(new Address.Queue("q" + i), message("m")));
        for (Future<List<Delivery>> wait : waits) {
            assertThat(ids(wait.get())).containsExactly("m");
        }
    }

    @Test
    void closingEndsEveryThreadAndReturnsEveryConnection() {
        List<Thread> made = new CopyOnWriteArrayList<>();
        HikariDataSource own = closing(Pools.on(database));
        Node node = new Node(new PlainContext(Node.settings(), Node.resources(own)) {
            @Override
            public ThreadFactory threads() {
                return work -> {
                    Thread thread = super.threads().newThread(work);
                    made.add(thread);
                    return thread;
                };
            }
        });
        IMessageReceiver receiver = node.open(QUEUE);
        node.send(QUEUE, message("m"));
        take(receiver, 1);
        patiently().until(() -> listeners(database).size() == 1);

        node.close();

        assertThat(made).isNotEmpty().noneMatch(Thread::isAlive);
        assertThat(own.getHikariPoolMXBean().getActiveConnections()).isZero();
        assertThat(listeners(database)).isEmpty();
    }

    /** Acts once the receiver has found nothing and gone to sleep, and expects message "m" before its wait is over. */
    private static void assertWoken(IMessageReceiver receiver, Runnable action) throws Exception {
        Future<List<Delivery>> received =
                Node.inBackground(() -> receiver.receive(1, 1, Node.PATIENCE.multipliedBy(2)));
        assertThatThrownBy(() -> received.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        action.run();
        assertThat(ids(received.get(Node.PATIENCE.toSeconds(), TimeUnit.SECONDS)))
                .containsExactly("m");
    }
}
