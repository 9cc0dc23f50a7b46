package io.tidings.cdi;

import io.tidings.Address;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Connection;
import io.tidings.core.dispatch.HandlerSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The log entry that shows what listens where. */
final class StartupTable {
    private static final List<String> HEADING = List.of("Handler", "Source", "Subscription", "Retry", "Effect");

    private StartupTable() {}

    static String of(Messaging messaging) {
        String title = messaging.connections().stream()
                .map(Connection::name)
                .collect(Collectors.joining(" and the ", "Tidings has started on the ", "."));
        List<List<String>> rows = new ArrayList<>(List.of(HEADING));
        messaging.handlers().stream()
                .sorted(Comparator.comparing(HandlerSummary::handler))
                .forEach(handler -> rows.add(row(handler)));
        return rows.size() == 1
                ? title
                        + " No bean has an @Incoming method; a handler's class needs a scope such as @ApplicationScoped."
                : title + align(rows);
    }

    private static List<String> row(HandlerSummary summary) {
        Address.Source source = summary.source();
        int attempts = summary.retry().maxAttempts();
        // A lambda has only Object's toString, which holds an @.
        String backoff = summary.retry().backoff().toString();
        return List.of(
                summary.handler(),
                source instanceof Address.Subscription subscription
                        ? "topic " + subscription.topic().name()
                        : "queue " + source.name(),
                source instanceof Address.Subscription ? source.name() : "-",
                attempts == 1
                        ? "1 attempt"
                        : attempts + " attempts, " + (backoff.contains("@") ? "custom backoff" : backoff),
                summary.exactlyOnce() ? "exactly once" : "at least once");
    }

    private static String align(List<List<String>> rows) {
        String format = IntStream.range(0, HEADING.size() - 1)
                .mapToObj(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .map(width -> "%-" + width + "s  ")
                .collect(Collectors.joining("", "%n  ", "%s"));
        return rows.stream().map(row -> format.formatted(row.toArray())).collect(Collectors.joining());
    }
}
