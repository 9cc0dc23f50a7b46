package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static io.tidings.sql.Node.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.spi.OutgoingMessage;
import io.tidings.testing.services.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedInsertsTest extends OnPostgres {
    private static final int SENDERS = 12;

    private final Node node = node().ensure(QUEUE);

    @Test
    void sendersThatArriveDuringAnInsertShareTheNext() throws Exception {
        assertThat(sendBehindABlockedInsert()).isEmpty();

        assertThat(database.number("select count(*) from tidings_message")).isEqualTo(SENDERS + 1);
        assertThat(database.number("select count(distinct xmin::text) from tidings_message"))
                .isEqualTo(2);
    }

    @Test
    void aRowThatTheDatabaseRefusesFailsItsOwnSenderAlone() throws Exception {
        database.execute("alter table tidings_message add constraint no_seven check (body <> 'm7')");

        assertThat(sendBehindABlockedInsert())
                .containsOnlyKeys("m7")
                .extractingByKey("m7")
                .asString()
                .contains("no_seven");

        assertThat(node.drain(node.open(QUEUE), SENDERS))
                .doesNotHaveDuplicates()
                .doesNotContain("m7");
        assertThat(node.status(QUEUE).backlog()).isZero();
    }

    @Test
    void aBatchOfSeveralStatementsIsStoredWholeOrNotAtAll() {
        database.execute("alter table tidings_message add check (body <> 'bad')");
        Address.Topic topic = new Address.Topic("events");
        node.ensure(topic.subscription("a"), topic.subscription("b"));
        List<OutgoingMessage> good = Node.many(10_500, i -> message("m" + i));
        List<OutgoingMessage> spoilt =
                Stream.concat(good.stream(), Stream.of(message("bad"))).toList();

        assertThatThrownBy(() -> node.transport.send(topic, spoilt)).isInstanceOf(MessagingException.class);
        node.transport.send(topic, good);

        assertThat(node.status(topic.subscription("a")).backlog()).isEqualTo(good.size());
        assertThat(node.drain(node.open(topic.subscription("b")), good.size()))
                .isEqualTo(good.stream().map(sent -> sent.envelope().id()).toList());
    }

    @Test
    void aRowKeepsTheOneOptionInWhichItDiffersFromItsBatch() {
        node.send(
                QUEUE,
                message("a"),
                OutgoingMessage.of(message("urgent").envelope().with(MessageHeaders.PRIORITY, "9")));
        node.send(QUEUE, message("b"), Node.delayed(message("late"), Duration.ofDays(1)));
        node.send(QUEUE, message("c"), Node.keyed("keyed", "k"));

        assertThat(bodies("priority = 9")).containsExactly("urgent");
        assertThat(bodies("due_at > tidings_now()")).containsExactly("late");
        assertThat(bodies("waiting_key is not null")).containsExactly("keyed");
    }

    @Test
    void aSendWhoseAnswerIsLostIsNotReportedAsSafeToRepeat() throws Exception {
        TcpProxy proxy = closing(TcpProxy.to(database.port()));
        Node far = closing(Node.on(database.through(proxy.port()).dataSource()));
        try (Connection blocker = database.connect()) {
            blockInserts(blocker);
            Future<Boolean> send = Node.inBackground(() -> {
                far.send(QUEUE, message("m"));
                return true;
            });
            awaitBlockedInsert();

            proxy.cut();

            assertThatThrownBy(send::get)
                    .cause()
                    .isExactlyInstanceOf(MessagingException.class)
                    .hasMessageContaining("outcome");
        }
    }

    private static void blockInserts(Connection blocker) throws SQLException {
        blocker.setAutoCommit(false);
        try (Statement statement = blocker.createStatement()) {
            statement.execute("lock table tidings_message in share mode");
        }
    }

    private void awaitBlockedInsert() {
        String blocked = "select count(*) from pg_stat_activity"
                + " where datname = current_database() and wait_event_type = 'Lock' and query like 'insert%'";
        patiently().until(() -> database.number(blocked) == 1);
    }

    /** Returns the errors by message id. */
    private Map<String, String> sendBehindABlockedInsert() throws Exception {
        Map<String, String> errors = new ConcurrentHashMap<>();
        List<Thread> senders = new ArrayList<>();
        try (Connection blocker = database.connect()) {
            blockInserts(blocker);
            senders.add(sender("first", errors));
            awaitBlockedInsert();
            List<Thread> followers = IntStream.range(0, SENDERS)
                    .mapToObj(i -> sender("m" + i, errors))
                    .toList();
            patiently()
                    .until(() -> followers.stream()
                            .allMatch(thread -> EnumSet.of(Thread.State.WAITING, Thread.State.TIMED_WAITING)
                                    .contains(thread.getState())));
            senders.addAll(followers);
        }
        for (Thread sender : senders) {
            sender.join();
        }
        return errors;
    }

    private Thread sender(String id, Map<String, String> errors) {
        Thread thread = new Thread(() -> node.send(QUEUE, message(id)));
        thread.setUncaughtExceptionHandler((failed, error) -> errors.put(id, error.getMessage()));
        thread.start();
        return thread;
    }

    private List<String> bodies(String condition) {
        return database.column("select convert_from(body, 'UTF8') from tidings_message where " + condition);
    }
}
