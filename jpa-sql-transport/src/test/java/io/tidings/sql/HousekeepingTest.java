package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static io.tidings.sql.Node.ids;
import static io.tidings.sql.Node.keyed;
import static io.tidings.sql.Node.look;
import static io.tidings.sql.Node.message;
import static io.tidings.sql.Node.take;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Redelivery;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class HousekeepingTest extends OnPostgres {
    private static final String BRISK = "sql.lock-duration=200ms";
    private static final Address.Topic TOPIC = new Address.Topic("events");

    @Test
    void aTemporarySubscriptionOutlivesItsGraceWhileItsNodeLivesAndGoesWithItsMessagesAfterACrash() {
        List<DestinationDeclaration> temporary =
                List.of(DestinationDeclaration.of(TOPIC.subscription("cache")).withTemporary(true));
        HikariDataSource lifeline = closing(Pools.on(database));
        Node owner = closing(Node.on(lifeline, "sql.lock-duration=1s"));
        Node survivor = node(BRISK);
        owner.transport.ensure(temporary);
        survivor.send(TOPIC, message("m"));
        long firstExpiry = database.number("select expires_at from tidings_subscription");
        patiently().until(() -> database.number("select tidings_now()") > firstExpiry + 500_000);
        assertThat(survivor.transport.validate(temporary)).isEmpty();

        lifeline.close();

        patiently().until(() -> database.number("select count(*) from tidings_subscription") == 0);
        assertThat(database.number("select count(*) from tidings_message")).isZero();
    }

    @Test
    void aSourceIsIdleOnlyOnceItsReceiverHasGone() {
        Node node = node("sql.lock-duration=1s");
        IMessageReceiver receiver = node.open(QUEUE);
        String consumedUntil = "select consumed_until from tidings_subscription";
        long first = database.number(consumedUntil);
        patiently()
                .until(() -> database.number("select tidings_now()") > first
                        && node.status(QUEUE).idleFor().isZero());

        receiver.close();

        patiently().until(() -> node.status(QUEUE).idleFor().toMillis() > 100);
    }

    @Test
    void deduplicationIdsArePrunedAfterTheirWindow() {
        Node node = node("deduplication-window=1s").ensure(QUEUE);
        Node patient = node();

        node.transport.send(
                QUEUE, Node.many(1_200, i -> new OutgoingMessage(message("m").envelope(), Duration.ZERO, "id" + i)));
        patient.send(QUEUE, new OutgoingMessage(message("m").envelope(), Duration.ZERO, "kept"));

        patiently().until(() -> database.number("select count(*) from tidings_deduplication") == 1);
    }

    @Test
    void messagesThatOutliveTheirSourceAreDeletedAndNoOthers() {
        Node node = node(BRISK).ensure(QUEUE, TOPIC.subscription("gone"));
        node.send(QUEUE, message("kept"));
        node.send(TOPIC, message("orphan"), keyed("keyed orphan", "k"));
        String token = node.transport.schedule(
                TOPIC, message("scheduled"), Instant.now().plusSeconds(3_600));

        database.execute("delete from tidings_subscription where name = 'gone'");

        patiently().until(() -> database.number("select count(*) from tidings_message") == 2);
        assertThat(node.transport.cancel(token)).isTrue();
        assertThat(node.status(QUEUE).backlog()).isOne();
    }

    @Test
    void aKeyMovesOnAfterAnOperatorHasDeletedTheMessageThatHeldIt() {
        Node node = node(BRISK);
        IMessageReceiver receiver = node.open(QUEUE);
        node.send(QUEUE, keyed("poison", "k"), keyed("next", "k"));
        take(receiver, 1);

        database.execute("delete from tidings_message where held_key is not null");

        assertThat(ids(take(receiver, 1))).containsExactly("next");
    }

    @Test
    void aRowWithDamagedHeadersIsStillDelivered() {
        Node node = node().ensure(QUEUE);
        node.send(QUEUE, message("m"));
        database.execute("update tidings_message set headers = '{\"edited\": true}'");

        Envelope envelope = take(node.open(QUEUE), 1).get(0).envelope();

        assertThat(envelope.id()).startsWith("row-");
        assertThat(envelope.body()).asString(UTF_8).isEqualTo("m");
    }

    @Test
    void aScheduledPublishReachesASubscriptionThatWasMadeMeanwhileAfterItsNodeHasGone() {
        Node leaving = node();
        leaving.transport.schedule(TOPIC, message("m"), Instant.now().plusSeconds(3_600));
        leaving.close();
        Node node = node(Node.QUICK_POLLING);
        IMessageReceiver receiver = node.open(TOPIC.subscription("late"));

        database.execute("update tidings_message set visible_at = tidings_now()");

        assertThat(take(receiver, 1).get(0).envelope().headers())
                .isEqualTo(message("m").envelope().headers());
    }

    @Test
    void aMoveThatRacesWithACompletionTakesAllTheRestOfTheKey() throws Exception {
        Address.Queue target = new Address.Queue("target");
        Node node = node().ensure(target);
        IMessageReceiver receiver = node.open(QUEUE);
        node.send(QUEUE, keyed("1", "k"), keyed("2", "k"), keyed("3", "k"));
        take(receiver, 1);
        try (Connection completing = database.connect();
                Statement statement = completing.createStatement()) {
            completing.setAutoCommit(false);
            statement.execute(
                    "select tidings_complete(array[id], array[lease]) from tidings_message where lease is not null");
            Future<Long> moved = Node.inBackground(() -> node.transport.moveBacklog(QUEUE, target));
            patiently()
                    .until(() -> database.number("select count(*) from pg_stat_activity"
                                    + " where datname = current_database() and wait_event_type = 'Lock'")
                            == 1);
            completing.commit();

            assertThat(moved.get()).isEqualTo(2);
        }
        assertThat(node.drain(node.open(target), 2)).containsExactly("2", "3");
    }

    @Test
    void aMovedBacklogKeepsItsKeyOrderAndTokensAndLeavesWhatIsHeld() {
        Address.Queue target = new Address.Queue("target");
        Node node = node().ensure(target);
        IMessageReceiver receiver = node.open(QUEUE);
        node.send(QUEUE, message("held"), keyed("retried", "k"), keyed("follower", "k"));
        List<Delivery> taken = take(receiver, 2);
        node.transport.redeliver(
                List.of(new Redelivery(taken.get(1), taken.get(1).envelope(), Duration.ofHours(1))));
        String token = node.transport.schedule(
                QUEUE, keyed("scheduled", "k"), Instant.now().plusSeconds(3_600));

        assertThat(node.transport.moveBacklog(QUEUE, target)).isEqualTo(3);

        assertThat(node.drain(node.open(target), 2)).containsExactly("retried", "follower");
        assertThat(node.transport.cancel(token)).isTrue();
        assertThat(node.transport.complete(taken.subList(0, 1))).isEmpty();
        assertThat(look(receiver)).isEmpty();
    }
}
