package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.opentelemetry.sdk.trace.data.SpanData;
import io.tidings.IMessageAdmin;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.SendOptions;
import io.tidings.cdi.telemetry.RecordedTelemetry;
import io.tidings.core.Messaging;
import io.tidings.core.dispatch.HandlerSummary;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Narayana and one non-XA datasource, on the SQL transport and on a broker with an outbox and an inbox. */
@ParameterizedClass
@CsvSource({"sql, sql.datasource", "broker, store.datasource"})
class DatabaseTransactionTest {
    @RegisterExtension
    final Application application = new Application().withJta().set("sql.polling-interval", "100ms");

    private final String dataSourceKey;

    DatabaseTransactionTest(String transport, String dataSourceKey) {
        this.dataSourceKey = dataSourceKey;
        application.set("transport", transport).set(dataSourceKey, "shop");
    }

    record Receipt(String text) {}

    @ApplicationScoped
    static class Shop {
        @Inject
        Ledger ledger;

        @Inject
        IQueue queue;

        @Inject
        Event<Order> submitted;

        @Transactional
        void submit(Order order, boolean fail) throws SQLException {
            ledger.write("ordered " + order.id());
            queue.enqueue(order);
            submitted.fire(order);
            if (fail) {
                throw new IllegalStateException("out of stock");
            }
        }

        @Transactional
        void charge(@Incoming(queue = "order") IReceivedMessage<Order> order) throws Exception {
            String text = "charged " + order.body().id() + " at attempt " + order.attempt();
            ledger.write(text);
            queue.enqueue(new Receipt(text));
            if (order.attempt() == 1) {
                throw new IOException("the bank is closed");
            }
        }

        void print(@Incoming(queue = "receipt") Receipt receipt, Journal journal) {
            journal.add(receipt.text());
        }
    }

    @Test
    void rowsSendsAndTheAcknowledgementCommitTogetherOrNotAtAll() throws SQLException {
        Shop shop = application.start(Ledger.class, Shop.class).get(Shop.class);

        assertThatThrownBy(() -> shop.submit(new Order("1"), true)).hasMessage("out of stock");
        shop.submit(new Order("2"), false);

        assertThat(application.awaitEntries(1)).containsExactly("charged 2 at attempt 2");
        Application.eventually(
                application.get(IMessageAdmin.class)::sources,
                all -> all.stream().allMatch(source -> source.backlog() == 0));
        assertThat(application.get(Ledger.class).entries())
                .containsExactlyInAnyOrder("ordered 2", "charged 2 at attempt 2");
        assertThat(application.get(Messaging.class).handlers())
                .filteredOn(HandlerSummary::exactlyOnce)
                .extracting(HandlerSummary::handler)
                .containsExactly("Shop.charge(IReceivedMessage)");
    }

    @ApplicationScoped
    static class Observer {
        void started(@Observes Startup event, IQueue queue) {
            queue.enqueue(new Receipt("at startup"));
        }

        void committed(@Observes(during = TransactionPhase.AFTER_SUCCESS) Order order, IQueue queue) {
            queue.enqueue(new Receipt("after success"));
        }
    }

    @Test
    void observersOfTheStartAndOfACommitCanSend() throws SQLException {
        application
                .start(Ledger.class, Shop.class, Observer.class)
                .get(Shop.class)
                .submit(new Order("1"), false);

        assertThat(application.awaitEntries(3))
                .containsExactlyInAnyOrder("at startup", "after success", "charged 1 at attempt 2");
    }

    @Test
    void aSendOutsideTheTransactionSurvivesItsRollback() throws Exception {
        TransactionManager transactions =
                application.start(Ledger.class, Shop.class).get(TransactionManager.class);
        Ledger ledger = application.get(Ledger.class);

        transactions.begin();
        ledger.write("before");
        application
                .queue()
                .enqueue(new Receipt("outside"), SendOptions.defaults().withOutsideTransaction(true));
        ledger.write("after");
        transactions.rollback();

        assertThat(application.awaitEntries(1)).containsExactly("outside");
        assertThat(ledger.entries()).isEmpty();
    }

    @Test
    void oneTraceRunsThroughTheDatabase() throws SQLException {
        application
                .start(Ledger.class, Shop.class, RecordedTelemetry.class)
                .get(Shop.class)
                .submit(new Order("1"), false);
        RecordedTelemetry recorded = application.get(RecordedTelemetry.class);

        List<SpanData> spans = Application.eventually(recorded::spans, all -> all.size() == 6);

        assertThat(spans).extracting(SpanData::getName).startsWith("send order").endsWith("process receipt");
        assertThat(spans)
                .extracting(SpanData::getTraceId)
                .containsOnly(spans.get(0).getTraceId());
        assertThat(recorded.points()
                        .apply("tidings.messaging.backlog.size")
                        .toString()
                        .contains("tidings.outbox.shop"))
                .as("the outbox has a gauge")
                .isEqualTo(dataSourceKey.startsWith("store"));
    }

    @Test
    void aDatasourceThatIsNotBoundYetSuggestsAGlobalName() {
        assertThatThrownBy(
                        () -> application.set(dataSourceKey, "java:app/missing").start(Ledger.class))
                .hasMessageContainingAll("tidings." + dataSourceKey, "java:app/missing", "global name");
    }
}
