package io.tidings.console;

import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import io.tidings.MessagingException;
import io.tidings.SourceStatus;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins what the transport knows of each queue and subscription with what this node does about it. */
final class Sources {
    /** @param problems why some figures are missing */
    record Overview(
            @Nullable String service,
            String transport,
            List<String> problems,
            List<Row> sources,
            List<Throughput.Sample> throughput) {}

    /**
     * @param holds null while the transport cannot be asked
     * @param consumer null if this node does not consume it
     */
    record Row(
            SourceName source,
            @Nullable Holds holds,
            @Nullable Local consumer,
            boolean outbox) {}

    record Holds(
            long backlog,
            @Nullable Long oldestMillis,
            long deadLetters,
            @Nullable Long idleMillis) {}

    record Local(ConsumerStatus.State state, @Nullable String problem, List<Double> rates) {}

    private final Messaging messaging;
    private final Throughput throughput;

    Sources(Messaging messaging, Throughput throughput) {
        this.messaging = messaging;
        this.throughput = throughput;
    }

    Overview overview() {
        List<Connection> connections = messaging.connections();
        List<String> problems = new ArrayList<>();
        Map<Address.Source, Holds> holdings = inspect(connections.get(0), messaging.admin()::sources, problems);
        Map<Address.Source, Local> consumers = new HashMap<>();
        for (ConsumerStatus status : messaging.admin().consumers()) {
            consumers.put(status.source(), new Local(status.state(), status.problem(), throughput.of(status.source())));
        }
        List<Row> rows = new ArrayList<>();
        Stream.concat(holdings.keySet().stream(), consumers.keySet().stream())
                .distinct()
                .filter(source -> !Channel.isInternal(source))
                .sorted(Comparator.comparing(Address.Source::name).thenComparing(Object::toString))
                .forEach(source ->
                        rows.add(new Row(SourceName.of(source), holdings.get(source), consumers.get(source), false)));
        messaging
                .outbox()
                .ifPresent(outbox -> inspect(connections.get(1), outbox::inspect, problems)
                        .forEach((source, holds) -> rows.add(new Row(SourceName.of(source), holds, null, true))));
        return new Overview(
                messaging.environment().service(), connections.get(0).name(), problems, rows, throughput.total());
    }

    Object move(Arguments arguments) {
        return Map.of(
                "count",
                messaging
                        .admin()
                        .moveBacklog(arguments.source(), arguments.object("to").source()));
    }

    void delete(Arguments arguments) {
        if (!(arguments.source() instanceof Address.Subscription subscription)) {
            throw new IllegalArgumentException("Only a subscription can be deleted. Give its 'topic'.");
        }
        messaging.admin().deleteSubscription(subscription);
    }

    /** Does not wait for a transport that is down: that is when the page is needed most. */
    private static Map<Address.Source, Holds> inspect(
            Connection connection, Supplier<List<SourceStatus>> statuses, List<String> problems) {
        Map<Address.Source, Holds> holdings = new HashMap<>();
        if (!connection.connector().isConnected()) {
            problems.add("The " + connection.name() + " is not connected. "
                    + requireNonNullElse(connection.connector().problem(), ""));
            return holdings;
        }
        try {
            for (SourceStatus status : statuses.get()) {
                holdings.put(
                        status.source(),
                        new Holds(
                                status.backlog(),
                                millis(status.oldestAge()),
                                status.deadLetters(),
                                millis(status.idleFor())));
            }
        } catch (MessagingException | UnsupportedOperationException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
        return holdings;
    }

    private static @Nullable Long millis(@Nullable Duration duration) {
        return duration == null ? null : duration.toMillis();
    }
}
