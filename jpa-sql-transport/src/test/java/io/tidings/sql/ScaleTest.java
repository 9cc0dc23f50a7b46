package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static io.tidings.sql.Node.keyed;
import static io.tidings.sql.Node.many;
import static io.tidings.sql.Node.message;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Judges the PostgreSQL claim by the pages that it touches, which do not depend on how busy the machine is. */
class ScaleTest extends OnPostgres {
    private static final int BACKLOG = 100_000;

    /** Leasing ten rows takes about two hundred. Any scan of the backlog takes more than this, even in an index. */
    private static final int FEW_PAGES = 450;

    private static final Pattern PAGES = Pattern.compile("Buffers: shared(?: hit=(\\d+))?(?: read=(\\d+))?");
    private static final long[] START = new long[10];

    private final Node node = node().ensure(QUEUE);
    private final Connection planned = closing(database.connect());

    ScaleTest() throws SQLException {}

    /** Leaves the statistics of a table with one row, and a session that has planned its statements for that. */
    @BeforeEach
    void planForAnEmptyTable() throws SQLException {
        database.execute("alter table tidings_message set (autovacuum_enabled = false)");
        node.send(QUEUE, keyed("m", "k"));
        database.execute("vacuum analyze tidings_message");
        for (int i = 0; i < 8; i++) {
            pagesOfClaim(START);
            pagesOfCompletion();
            pagesOfOneCompletion(0);
        }
    }

    @Test
    void completingOneMessageReadsNoBacklog() throws SQLException {
        node.transport.send(QUEUE, delayedRows());
        node.send(QUEUE, message("m"));
        pagesOfClaim(START);

        assertThat(pagesOfOneCompletion(database.number("select id from tidings_message where lease = 42")))
                .isBetween(1, 30);
        assertThat(node.status(QUEUE).backlog()).isEqualTo(BACKLOG);
    }

    @Test
    void claimsPassOverDelayedRowsOfEveryPriority() throws SQLException {
        node.transport.send(QUEUE, delayedRows());
        node.transport.send(QUEUE, many(10, i -> message("m" + i)));

        assertThat(pagesOfClaim(START)).isLessThan(FEW_PAGES);
        assertThat(pagesOfCompletion()).isLessThan(FEW_PAGES);
        assertThat(node.status(QUEUE).backlog()).isEqualTo(BACKLOG);
        assertThat(pagesOfClaim(START)).as("finding nothing").isLessThan(FEW_PAGES);
    }

    @Test
    void claimsPassOverTheRowsOfBlockedKeys() throws SQLException {
        IMessageReceiver receiver = node.open(QUEUE);
        for (int batch = 0; batch < 50; batch++) {
            node.transport.send(QUEUE, many(BACKLOG / 50, i -> keyed("m", "key" + i % 200)));
        }
        node.transport.redeliver(Node.take(receiver, 200).stream()
                .map(head -> new Redelivery(head, head.envelope(), Duration.ofHours(1)))
                .toList());
        node.send(QUEUE, message("behind"));
        assertThat(node.drain(receiver, 1)).containsExactly("behind");
        pagesOfClaim(START); // the first to pass a dead index entry marks it as such
        node.transport.send(QUEUE, many(10, i -> i % 2 == 0 ? message("m") : keyed("m", "free" + i)));

        assertThat(pagesOfClaim(START)).isLessThan(FEW_PAGES);
        assertThat(pagesOfCompletion()).isLessThan(FEW_PAGES);
        assertThat(node.status(QUEUE).backlog()).isEqualTo(BACKLOG);
    }

    @Test
    void underAnOldSnapshotClaimsSkipWhatHasGoneAndAfterItTheSpaceIsUsedAgain() throws SQLException {
        IMessageReceiver receiver = node.open(QUEUE);
        node.transport.send(QUEUE, delayedRows());
        try (Connection report = database.connect();
                Statement statement = report.createStatement()) {
            statement.execute("begin isolation level repeatable read; select count(*) from tidings_message");
            pass(receiver);
            database.execute("vacuum tidings_message");
            long[] bookmark = new long[10];
            Arrays.fill(bookmark, database.number("select tidings_now()"));
            node.transport.send(QUEUE, many(20, i -> message("m" + i)));

            assertThat(pagesOfClaim(bookmark)).isLessThan(FEW_PAGES);
            assertThat(pagesOfClaim(START))
                    .as("from the start, as the snapshot still needs those rows")
                    .isGreaterThan(FEW_PAGES);
        }
        pagesOfCompletion();
        patiently().untilAsserted(() -> {
            database.execute("vacuum tidings_message");
            assertThat(pagesOfClaim(START)).isLessThan(FEW_PAGES);
        });
        String size = "select pg_relation_size('tidings_message')";
        long bloated = database.number(size);

        pass(receiver);

        assertThat(database.number(size)).isLessThan(bloated * 11 / 10);
    }

    @Test
    void aHundredThousandDeadLettersArePagedSearchedAndCounted() {
        node.send(QUEUE, message("m"));
        Delivery delivery = Node.take(node.open(QUEUE), 1).get(0);
        node.transport.deadLetter(List.of(new Parking(delivery, delivery.envelope())));
        database.execute("""
                insert into tidings_dead_letter
                select nextval('tidings_id'), source_id, parked_at + n, type_id, topic, name, 'order-' || n || '.', headers, body
                from tidings_dead_letter, generate_series(1, 100000) n""");
        DeadLetterQuery all = DeadLetterQuery.all().withSource(QUEUE);

        assertThat(node.transport.countDeadLetters(all, Set.of())).isEqualTo(BACKLOG + 1);
        assertThat(node.transport.listDeadLetters(all.withPage(BACKLOG - 700, 1_000), Set.of()))
                .hasSize(701)
                .isSortedAccordingTo(Comparator.comparing(DeadLetter::parkedAt));
        assertThat(node.transport.listDeadLetters(all.withText("ORDER-99999."), Set.of()))
                .hasSize(1);
        assertThat(node.transport.countDeadLetters(all.withText("order-%"), Set.of()))
                .isZero();
        assertThat(node.transport.countDeadLetters(all.withParkedUntil(Instant.MAX), Set.of()))
                .isEqualTo(BACKLOG + 1);
    }

    private static List<OutgoingMessage> delayedRows() {
        return many(
                BACKLOG,
                i -> new OutgoingMessage(
                        message("later").envelope().with(MessageHeaders.PRIORITY, Integer.toString(i % 10)),
                        Duration.ofHours(1),
                        null));
    }

    private void pass(IMessageReceiver receiver) {
        for (int batch = 0; batch < 10; batch++) {
            node.transport.send(QUEUE, many(BACKLOG / 10, i -> message("m" + i)));
            assertThat(node.drain(receiver, BACKLOG / 10)).doesNotHaveDuplicates();
        }
    }

    private int pagesOfClaim(long[] times) throws SQLException {
        return pages(
                "select * from tidings_claim(?, 42, 600000000, 10, 1000000, 1000000, ?, ?)",
                Fingerprints.of(QUEUE),
                times,
                START);
    }

    private int pagesOfCompletion() throws SQLException {
        long[] ids = database.column("select id from tidings_message where lease = 42").stream()
                .mapToLong(Long::parseLong)
                .toArray();
        return pages(
                "select tidings_complete(?, ?)",
                ids,
                Arrays.stream(ids).map(id -> 42).toArray());
    }

    private int pagesOfOneCompletion(long id) throws SQLException {
        return pages("select tidings_complete_one(?, 42)", id);
    }

    private int pages(String sql, Object... parameters) throws SQLException {
        Session session = new Session(planned, Product.POSTGRESQL, false, () -> null);
        List<String> plan = session.query("explain (analyze, buffers) " + sql, row -> row.getString(1), parameters);
        Matcher buffers = PAGES.matcher(String.join("\n", plan));
        return buffers.find()
                ? Stream.of(buffers.group(1), buffers.group(2))
                        .filter(Objects::nonNull)
                        .mapToInt(Integer::parseInt)
                        .sum()
                : 0;
    }
}
