package io.tidings.sql;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.spi.Envelope;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps each scheduled message in one row, whose lease is the token that cancels it until a claim replaces that lease.
 * A publish waits in a source of its own, so that it reaches the subscriptions that exist when it falls due.
 */
final class ScheduledMessages {
    /** The source of scheduled publishes. No fingerprint is zero. */
    static final long PUBLISHES = 0;

    private static final String TOPIC_HEADER = "message.scheduled_topic";
    private static final Pattern TOKEN = Pattern.compile("sql-(\\p{XDigit}{16})(\\p{XDigit}{16})");
    private static final int RELAY_MESSAGES = 200;
    private static final long RELAY_BYTES = 8 << 20;

    private final ITransportContext context;
    private final Database database;
    private final Supplier<IDialect> dialect;
    private final Sender sender;
    private final Wakeups wakeups;
    private final Bookmark bookmark = new Bookmark();

    ScheduledMessages(
            ITransportContext context, Database database, Supplier<IDialect> dialect, Sender sender, Wakeups wakeups) {
        this.context = context;
        this.database = database;
        this.dialect = dialect;
        this.sender = sender;
        this.wakeups = wakeups;
    }

    String schedule(Address destination, OutgoingMessage message, Instant due) {
        boolean publish = destination instanceof Address.Topic;
        long sourceId = publish ? PUBLISHES : Fingerprints.of(destination);
        Envelope envelope = publish ? message.envelope().with(TOPIC_HEADER, destination.name()) : message.envelope();
        long lease = Receipt.newLease();
        long id = database.store(session -> {
            if (sender.admit(session, destination, List.of(message)).isEmpty()) {
                return 0L; // a duplicate gets a token that cancels nothing
            }
            long dueAt = Math.max(session.now(), Micros.of(due.plusNanos(999)));
            List<TransportMessage> rows = NewRow.of(List.of(OutgoingMessage.of(envelope))).stream()
                    .map(row -> new TransportMessage(sourceId, row, dueAt))
                    .toList();
            rows.get(0).lease = lease;
            return Rows.insert(session, rows);
        });
        wakeups.signal(sourceId);
        return "sql-" + HexFormat.of().toHexDigits(id) + HexFormat.of().toHexDigits(lease);
    }

    boolean cancel(String token) {
        Matcher parts = TOKEN.matcher(token.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "This is not a token of the SQL transport. Pass what schedule() returned.");
        }
        long id = HexFormat.fromHexDigitsToLong(parts.group(1));
        long lease = HexFormat.fromHexDigitsToLong(parts.group(2));
        List<Receipt> receipt = List.of(new Receipt(id, lease, 0, 0, true));
        return database.store(
                session -> dialect.get().complete(session, receipt).isEmpty());
    }

    /** Has the poller publish what falls due. Every node does, as the one that scheduled it may be gone. */
    void relayOn(Poller poller, Duration interval) {
        Poller.Chore chore = poller.add(
                "Publishing scheduled messages",
                Duration.ZERO,
                () -> Math.min(interval.toNanos(), TimeUnit.MICROSECONDS.toNanos(relay())));
        wakeups.watch(PUBLISHES, () -> chore.runIn(0));
    }

    /** Publishes some of what is due, and returns the {@link Micros} until there is more. */
    private long relay() {
        bookmark.forget();
        Claim claim =
                database.run(session -> dialect.get().claim(session, PUBLISHES, RELAY_MESSAGES, RELAY_BYTES, bookmark));
        for (Claim.Leased leased : claim.messages()) {
            Map<String, String> headers = new HashMap<>(leased.envelope().headers());
            Address.Topic topic = new Address.Topic(requireNonNull(headers.remove(TOPIC_HEADER), TOPIC_HEADER));
            List<NewRow> rows = NewRow.of(List.of(
                    OutgoingMessage.of(new Envelope(headers, leased.envelope().body()))));
            boolean unheard = database.run(session -> {
                session.begin();
                return dialect.get()
                                .complete(session, List.of(leased.receipt()))
                                .isEmpty()
                        && !dialect.get().insert(session, topic, rows);
            });
            if (unheard) {
                context.discarded(topic, 1);
            } else {
                wakeups.signal(Fingerprints.of(topic));
            }
        }
        if (!claim.messages().isEmpty() || claim.nextLook() != Claim.NEVER) {
            return claim.messages().isEmpty() ? claim.nextLook() : 0;
        }
        return database.run(session -> dialect.get().nextLooks(session, Set.of(PUBLISHES)))
                .getOrDefault(PUBLISHES, Claim.NEVER);
    }
}
