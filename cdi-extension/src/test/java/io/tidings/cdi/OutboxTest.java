package io.tidings.cdi;

import static io.tidings.cdi.Application.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageAdmin;
import io.tidings.IMessageScheduler;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.RejectOptions;
import io.tidings.RequestReplyException;
import io.tidings.SendOptions;
import io.tidings.core.Messaging;
import io.tidings.core.send.Outbox;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.Transactional;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the store does for a broker: the outbox, with its delays, schedules and deduplication, and the inbox. */
class OutboxTest {
    private static final SendOptions SEND = SendOptions.defaults();
    private static final Duration LONG = BrokerProvider.LONGEST_RETRY.multipliedBy(2);

    @RegisterExtension
    final Application application = new Application()
            .withJta()
            .set("transport", "broker")
            .set("store.datasource", "shop")
            .set("sql.polling-interval", "100ms");

    @ApplicationScoped
    static class Clerk {
        void note(@Incoming(queue = "order") Order order, Journal journal) {
            journal.add(order.id());
        }
    }

    @Test
    void aDelayThatTheBrokerLacksIsKeptInTheStore() {
        application.start(Ledger.class, Clerk.class);
        Instant sent = Instant.now();

        application.queue().enqueue(new Order("late"), SEND.withDelay(LONG));

        assertThat(application.awaitEntries(1)).containsExactly("late");
        assertThat(Duration.between(sent, Instant.now())).isGreaterThanOrEqualTo(LONG);
    }

    @Test
    void aScheduleComesWhenDueAndItsCancellationFollowsItsTransaction() throws Exception {
        IMessageScheduler scheduler =
                application.start(Ledger.class, Clerk.class).get(IMessageScheduler.class);
        String token = scheduler.schedule(new Order("cancelled"), Instant.now().plusSeconds(3600));
        String due = scheduler.schedule(new Order("due"), Instant.now().plusMillis(200));

        transactions().begin();
        assertThat(scheduler.cancel(token)).isTrue();
        transactions().rollback();

        assertThat(scheduler.cancel(token)).isTrue();
        assertThat(scheduler.cancel(token)).isFalse();
        assertThat(application.awaitEntries(1)).containsExactly("due");
        awaitEmptyOutbox();
        assertThat(scheduler.cancel(due)).isFalse();
    }

    @Test
    void aScheduleOnTheBrokerCannotBeCancelledInATransactionThatMightRollBack() throws Exception {
        IMessageScheduler scheduler =
                application.set("broker.schedules", "true").start(Ledger.class).get(IMessageScheduler.class);
        String token = scheduler.schedule(new Order("kept"), Instant.now().plusSeconds(3600));

        transactions().begin();
        assertThatThrownBy(() -> scheduler.cancel(token)).isInstanceOf(UnsupportedOperationException.class);
        transactions().rollback();

        assertThat(scheduler.cancel(token)).isTrue();
    }

    @Test
    void aCommitWakesTheRelayLongBeforeItsNextPoll() throws Exception {
        application
                .set("sql.polling-interval", "1h")
                .set("sql.max-polling-interval", "1h")
                .start(Ledger.class, Clerk.class);

        for (int sent = 1; sent <= 3; sent++) {
            transactions().begin();
            application.queue().enqueue(new Order("order " + sent));
            transactions().commit();
            assertThat(application.awaitEntries(sent)).endsWith("order " + sent);
        }
    }

    @Test
    void anOversizedMessageThrowsAtTheCallAndNeverEntersTheOutbox() throws Exception {
        application.set("max-message-size", "1KiB").start(Ledger.class, Clerk.class);

        transactions().begin();
        assertThatThrownBy(() -> application.queue().enqueue(new Order("x".repeat(2_000)), SEND.withPartitionKey("k")))
                .isInstanceOf(InvalidMessageException.class);
        application.queue().enqueue(new Order("marker"), SEND.withPartitionKey("k"));
        transactions().commit();

        assertThat(application.awaitEntries(1)).containsExactly("marker");
    }

    @Test
    void aDeduplicationIdCountsOnceItsSendHasCommittedAndForOneDestination() throws Exception {
        application.start(Ledger.class, Clerk.class);
        SendOptions once = SEND.withDeduplicationId("42").withPartitionKey("in order");
        transactions().begin();
        application.queue().enqueue(new Order("rolled back"), once);
        transactions().rollback();

        application.queue().enqueue(new Order("elsewhere"), once.withDestination("other"));
        application.queue().enqueue(new Order("first"), once);
        application.queue().enqueue(new Order("second"), once);
        application.queue().enqueue(new Order("marker"), once.withDeduplicationId("43"));

        assertThat(application.awaitEntries(2)).containsExactly("first", "marker");
    }

    @Test
    void aKeyKeepsItsOrderAcrossTransactions() throws Exception {
        application.start(Ledger.class, Clerk.class);
        List<String> ids = IntStream.range(0, 30).mapToObj(Integer::toString).toList();

        for (int from = 0; from < ids.size(); from += 10) {
            transactions().begin();
            ids.subList(from, from + 10)
                    .forEach(id -> application.queue().enqueue(new Order(id), SEND.withPartitionKey("k")));
            transactions().commit();
        }

        assertThat(application.awaitEntries(ids.size())).isEqualTo(ids);
    }

    @Test
    void aNodeThatRelaysAKeyedTypeItHasNeverSeenCreatesItsDestinationOrdered() {
        application.start(Ledger.class, BrokerProvider.Created.class);
        Envelope keyed = new Envelope(Map.of(MessageHeaders.ID, "1", MessageHeaders.PARTITION_KEY, "k"), new byte[0]);

        outbox().send(new Address.Queue("unseen"), List.of(OutgoingMessage.of(keyed)), false);

        assertThat(eventually(() -> application.get(BrokerProvider.Created.class).all, all -> !all.isEmpty()))
                .allMatch(DestinationDeclaration::ordered);
    }

    @ApplicationScoped
    static class Postponer {
        void note(@Incoming(queue = "order") IReceivedMessage<Order> order, Journal journal) {
            if (order.attempt() == 1 && order.body().id().equals("postponed")) {
                try {
                    order.reject(RejectOptions.defaults().withRedeliveryDelay(LONG));
                } catch (UnsupportedOperationException e) {
                    journal.add("refused");
                    throw e;
                }
            } else {
                journal.add(order.body().id() + " at attempt " + order.attempt());
            }
        }
    }

    @Test
    void aRetryLaterThanTheBrokerAllowsWaitsInTheStoreWithItsCount() {
        application.start(Ledger.class, Postponer.class).queue().enqueue(new Order("postponed"));

        assertThat(application.awaitEntries(1)).containsExactly("postponed at attempt 2");
    }

    @Test
    void aRetryThatWouldTakeAMessageOutOfItsKeysOrderIsRefused() {
        application
                .start(Ledger.class, Postponer.class)
                .queue()
                .enqueueBatch(List.of(new Order("postponed"), new Order("next")), SEND.withPartitionKey("k"));

        assertThat(application.awaitEntries(2)).startsWith("refused", "postponed at attempt 2");
    }

    @ApplicationScoped
    static class Billing {
        @Transactional
        void charge(@Incoming(queue = "order") Order order, Ledger ledger) throws SQLException {
            ledger.write(order.id());
        }
    }

    @Test
    void oneIdThatArrivesManyTimesAtOnceHasOneEffect() throws SQLException {
        application.start(Ledger.class, Billing.class);

        deliver("same", 8);

        assertThat(application.get(Ledger.class).entries()).containsExactly("same");
    }

    @Test
    void theInboxForgetsAnIdAfterItsRetention() throws SQLException {
        application.set("store.inbox-retention", "200ms").start(Ledger.class, Billing.class);
        deliver("same", 1);

        eventually(this::inboxRows, rows -> rows == 0);
        deliver("same", 1);

        assertThat(application.get(Ledger.class).entries()).containsExactly("same", "same");
    }

    @Test
    void aTransactionalHandlerThatGivesNoAnswerFailsTheRequestAtOnce() throws SQLException {
        application.start(Ledger.class, Billing.class);

        assertThatThrownBy(() -> application.queue().request(new Order("1"), String.class, Application.PATIENCE))
                .isInstanceOf(RequestReplyException.class)
                .hasMessageContaining("returned no answer");
        assertThat(application.get(Ledger.class).entries()).containsExactly("1");
    }

    @Test
    void aStoreInMemoryIsRefusedBesideADurableBroker() {
        application.set("broker.durable", "true").start(Ledger.class);

        assertThatThrownBy(() -> application.queue().enqueue(new Order("1"), SEND.withDelay(LONG)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("'shop'", "in memory", "tidings.store.datasource");
    }

    /** Puts copies of one message on the broker, and waits until all are acknowledged. */
    private void deliver(String id, int copies) {
        Envelope order = new Envelope(Map.of(MessageHeaders.ID, id), ("{\"id\":\"" + id + "\"}").getBytes(UTF_8));
        var broker = application.get(Messaging.class).connections().get(0);
        IMessageAdmin admin = application.get(IMessageAdmin.class);
        long before = admin.consumers().get(0).completed();
        broker.run(() -> broker.transport()
                .send(new Address.Queue("order"), Collections.nCopies(copies, OutgoingMessage.of(order))));
        eventually(() -> admin.consumers().get(0).completed(), completed -> completed == before + copies);
    }

    private long inboxRows() throws SQLException {
        try (Connection connection = application.get(Ledger.class).dataSource().getConnection();
                Statement select = connection.createStatement();
                ResultSet count = select.executeQuery("select count(*) from tidings_inbox")) {
            count.next();
            return count.getLong(1);
        }
    }

    private void awaitEmptyOutbox() {
        eventually(outbox()::inspect, all -> all.stream().allMatch(queue -> queue.backlog() == 0));
    }

    private Outbox outbox() {
        return application.get(Messaging.class).outbox().orElseThrow();
    }

    private TransactionManager transactions() {
        return application.get(TransactionManager.class);
    }
}
