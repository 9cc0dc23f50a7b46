package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.SendOptions;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Narayana with the memory transport, which delivers after the commit. */
class TransactionTest {
    @RegisterExtension
    final Application application = new Application().withJta().set("consumer.order.max-concurrency", "1");

    @ApplicationScoped
    static class Receiver {
        void handle(@Incoming Order order, Journal journal) {
            journal.add(order.id());
        }
    }

    @Test
    void sendsArriveInOrderIfTheirTransactionCommitsAndNeverOtherwise() throws Exception {
        TransactionManager transactions = application.start(Receiver.class).get(TransactionManager.class);

        transactions.begin();
        enqueue("rolled back");
        application.queue().enqueue(new Order("outside"), SendOptions.defaults().withOutsideTransaction(true));
        transactions.setRollbackOnly();
        enqueue("doomed");
        transactions.rollback();
        transactions.begin();
        enqueue("first");
        application.queue().enqueueAsync(new Order("second")).get();
        enqueue("third");
        transactions.commit();

        assertThat(application.awaitEntries(4)).containsExactly("outside", "first", "second", "third");
    }

    @Test
    void aSendInATransactionThatHasTimedOutIsNotDelivered() throws Exception {
        TransactionManager transactions = application.start(Receiver.class).get(TransactionManager.class);
        transactions.setTransactionTimeout(1);
        transactions.begin();
        transactions.setTransactionTimeout(0);
        await().pollInSameThread()
                .atMost(Application.PATIENCE)
                .until(() -> transactions.getStatus() == Status.STATUS_ROLLEDBACK);

        enqueue("too late");
        transactions.rollback();
        enqueue("marker");

        assertThat(application.awaitEntries(1)).containsExactly("marker");
    }

    @ApplicationScoped
    static class Announcer {
        @Inject
        Event<Task> events;

        @Transactional
        void announce(boolean fail) {
            events.fire(new Task("none"));
            if (fail) {
                throw new IllegalStateException("rolled back");
            }
        }

        void succeeded(@Observes(during = TransactionPhase.AFTER_SUCCESS) Task event, IQueue queue) {
            queue.enqueue(new Order("after success"));
        }

        void failed(@Observes(during = TransactionPhase.AFTER_FAILURE) Task event, IQueue queue) {
            queue.enqueue(new Order("after failure"));
        }

        void completing(@Observes(during = TransactionPhase.BEFORE_COMPLETION) Task event, IQueue queue) {
            queue.enqueue(new Order("before completion"));
        }
    }

    @Test
    void transactionalObserversCanSend() {
        Announcer announcer = application.start(Receiver.class, Announcer.class).get(Announcer.class);

        assertThatThrownBy(() -> announcer.announce(true)).hasMessage("rolled back");
        announcer.announce(false);

        assertThat(application.awaitEntries(3)).containsExactly("after failure", "before completion", "after success");
    }

    record Task(String failure) {}

    @ApplicationScoped
    static class FailingOnce {
        @Transactional(TxType.MANDATORY)
        void handle(@Incoming IReceivedMessage<Task> task, IQueue queue, TransactionManager transactions)
                throws Exception {
            queue.enqueue(new Order("from attempt " + task.attempt()));
            if (task.attempt() == 1) {
                switch (task.body().failure()) {
                    case "checked" -> throw new IOException("checked");
                    case "error" -> throw new AssertionError("error");
                    case "reject" -> task.reject();
                    default -> transactions.setRollbackOnly();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"checked", "error", "reject", "rollback-only"})
    void anAttemptThatFailsInAnyWayIsRolledBackAndRetried(String failure) {
        application.start(Receiver.class, FailingOnce.class).queue().enqueue(new Task(failure));

        assertThat(application.awaitEntries(1)).containsExactly("from attempt 2");
    }

    @Test
    void withoutATransactionManagerATransactionalHandlerRunsAsAnyOther() {
        Application plain = new Application();
        try {
            plain.start(Unmanaged.class).queue().enqueue(new Order("1"));

            assertThat(plain.awaitEntries(1)).containsExactly("1");
        } finally {
            plain.stop();
        }
    }

    @Transactional
    @ApplicationScoped
    static class Unmanaged extends Receiver {}

    private void enqueue(String id) {
        application.queue().enqueue(new Order(id));
    }
}
