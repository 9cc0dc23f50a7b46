package io.tidings.cdi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidings.ConsumerStatus;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IMessageAdmin;
import io.tidings.IMessageRouter;
import io.tidings.IMessageScheduler;
import io.tidings.IMessageTopology;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.MessagingSetup;
import io.tidings.memory.MemoryBroker;
import io.tidings.spi.IMessageSerializer;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LifecycleTest {
    @RegisterExtension
    final Application application = new Application();

    @ApplicationScoped
    static class Billing {
        void charge(@Incoming Order order, Journal journal) {
            journal.add("handled " + order.id());
        }
    }

    @ApplicationScoped
    static class Seeding {
        void seed(@Observes Startup event, IPubSub pubSub, IMessageAdmin admin, Journal journal) {
            pubSub.publish(new Order("seed"));
            journal.add("consumers are "
                    + admin.consumers().stream()
                            .map(ConsumerStatus::state)
                            .distinct()
                            .toList());
        }
    }

    @Test
    void aStartupObserverReachesASubscriptionWhoseHandlerHasNotStartedYet() {
        application.start(Billing.class, Seeding.class);

        assertThat(application.awaitEntries(2)).containsExactly("consumers are [STARTING]", "handled seed");
    }

    @ApplicationScoped
    static class FailingLate {
        void fail(@Observes @Priority(9_000) Startup event) {
            throw new IllegalStateException("late");
        }
    }

    @Dependent
    static class SharedBroker {
        static MemoryBroker broker;

        @Produces
        MemoryBroker broker() {
            return broker;
        }
    }

    @Test
    void aDeploymentThatFailsLateConsumesNothing() {
        SharedBroker.broker = new MemoryBroker();
        assertThatThrownBy(() -> application.start(SharedBroker.class, Billing.class, Seeding.class, FailingLate.class))
                .hasMessage("late");
        application.stop();

        application.start(SharedBroker.class, Billing.class);

        assertThat(application.awaitEntries(1)).containsExactly("handled seed");
    }

    @ApplicationScoped
    static class Slow {
        void handle(@Incoming Order order, IMessageAdmin admin, Journal journal) {
            journal.add("began");
            await().pollInSameThread()
                    .atMost(Application.PATIENCE)
                    .until(() -> admin.consumers().isEmpty());
            journal.add("finished");
        }

        void farewell(@Observes Shutdown event, IQueue queue, Journal journal) {
            queue.enqueue("goodbye");
            journal.add("sent at shutdown");
        }
    }

    @Test
    void shutdownDrainsHandlersThenLetsObserversSendAndLeavesNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        application.start(Slow.class).queue().enqueue(new Order("1"));
        List<String> entries = application.awaitEntries(1);
        List<Thread> ours = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("tidings") && !before.contains(thread))
                .toList();

        application.stop();

        assertThat(entries).containsExactly("began", "finished", "sent at shutdown");
        assertThat(ours).isNotEmpty();
        await().atMost(Application.PATIENCE).until(() -> ours.stream().noneMatch(Thread::isAlive));
    }

    @ApplicationScoped
    static class Setup {
        @Inject
        IQueue heldBeforeItExists;

        void configure(@Observes MessagingSetup setup, Journal journal) {
            setup.mapTopic("sales", Order.class).retry(policy -> policy.withMaxAttempts(3));
            journal.add("set up");
        }
    }

    @Test
    void theStartIsLoggedAsATableThatReflectsTheSetupEvent() {
        List<String> lines = new CopyOnWriteArrayList<>();
        Handler listener = new Handler() {
            @Override
            public void publish(LogRecord entry) {
                lines.addAll(entry.getMessage().lines().toList());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger log = Logger.getLogger(Lifecycle.class.getName());
        log.addHandler(listener);
        try {
            application.set("retry.initial-delay", "2s").start(Setup.class, Billing.class);
        } finally {
            log.removeHandler(listener);
        }

        assertThat(application.awaitEntries(1)).containsExactly("set up");
        assertThat(lines)
                .containsExactly(
                        "Tidings has started on the memory transport.",
                        "  Handler                         Source       Subscription  Retry                          Effect",
                        "  Billing.charge(Order, Journal)  topic sales  shop.billing  3 attempts, 2s doubling to 5m  at least once");
    }

    @Test
    void everyApiInterfaceIsABean() {
        application.start(Billing.class);
        IMessageScheduler scheduler = application.get(IMessageScheduler.class);

        assertThat(scheduler.cancel(
                        scheduler.schedule(new Order("later"), Instant.now().plusSeconds(600))))
                .isTrue();
        assertThat(application.get(IMessageRouter.class).queueOf(Order.class).name())
                .isEqualTo("order");
        assertThat(application.get(IMessageTopology.class).declarations()).isNotEmpty();
        assertThat(application.get(IDeadLetterStore.class).count(DeadLetterQuery.all()))
                .isZero();
    }

    @ApplicationScoped
    static class IdOnly implements IMessageSerializer {
        @Override
        public String contentType() {
            return "text/plain";
        }

        @Override
        public byte[] serialize(Object message) {
            return ((Order) message).id().getBytes(UTF_8);
        }

        @Override
        public Object deserialize(byte[] body, Type type) {
            return new Order("plain " + new String(body, UTF_8));
        }
    }

    @Test
    void aSerializerBeanReplacesJson() {
        application.start(IdOnly.class, Billing.class).queue().enqueue(new Order("1"));

        assertThat(application.awaitEntries(1)).containsExactly("handled plain 1");
    }

    @ApplicationScoped
    static class OwnExecutor {
        @Produces
        @Named("workers")
        Executor workers() {
            return task -> new Thread(task, "worker").start();
        }

        void handle(@Incoming Order order, Journal journal) {
            journal.add(Thread.currentThread().getName());
        }
    }

    @Test
    void handlersRunOnTheExecutorThatTheSettingNames() {
        application.set("executor", "workers").start(OwnExecutor.class).queue().enqueue(new Order("1"));

        assertThat(application.awaitEntries(1)).containsExactly("worker");
    }
}
