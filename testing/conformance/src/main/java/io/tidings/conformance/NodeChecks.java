package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.ConsumerStatus;
import io.tidings.MessagingSetup;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** Checks that run through the real core. Each node is an application with a transport instance of its own. */
abstract class NodeChecks extends Checks {
    record Order(String id) {}

    /** Where the nodes route every type. */
    final Address.Queue work = new Address.Queue(name("work"));

    NodeChecks(Broker broker) {
        super(broker);
    }

    /** Starts a node that retries quickly. Settings are written as {@code retry.max-attempts=3}. */
    final Messaging node(String... settings) {
        return node(PlainContext.parse(settings));
    }

    final Messaging node(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(PlainContext.parse(
                "transport=" + broker.provider().name(),
                "service=" + name("service"),
                "retry.initial-delay=100ms",
                "retry.max-delay=100ms",
                "reconnect.initial-delay=200ms"));
        all.putAll(settings);
        Messaging node = new Messaging(
                new PlainHost(broker.context(all)),
                new MessagingSetup().convention(type -> work.name()),
                List.of(),
                List.of(broker.provider()));
        onClose(node::close);
        node.start();
        return node;
    }

    /** Cuts a node off before it can settle or give back anything. Start it with no time for its shutdown. */
    static void crash(Messaging node) {
        node.connections().forEach(Connection::close);
        node.close();
    }

    final ConsumerOptions subscriber(String ending) {
        return ConsumerOptions.defaults().withSubscription(name(ending));
    }

    /** Waits until a handler has had exactly these messages, in any order. */
    final void awaitIds(Recording<?> handler, String... ids) {
        eventually(() -> assertThat(handler.ids()).containsExactlyInAnyOrder(ids));
    }

    static ConsumerStatus status(Messaging node) {
        return node.admin().consumers().get(0);
    }

    static void hang() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
