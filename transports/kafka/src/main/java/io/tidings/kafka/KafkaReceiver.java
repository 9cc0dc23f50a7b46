package io.tidings.kafka;

import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.Limits;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One consumer of a source. Its poll loop reads ahead, and its ledger hands out and settles. */
final class KafkaReceiver implements IMessageReceiver {
    private static final Logger LOG = System.getLogger(KafkaReceiver.class.getName());

    /** After a wait shorter than this, a record that was already stored may not have been fetched yet. */
    private static final Duration FETCH_TIME = Duration.ofMillis(50);

    private static final long JOIN_PATIENCE = TimeUnit.SECONDS.toNanos(10);
    private static final long LOOK_PATIENCE = TimeUnit.SECONDS.toNanos(2);

    private final Broker broker;
    private final Address.Source source;
    private final @Nullable Retries retries;
    private final PollLoop loop;
    private final Ledger ledger;
    private final Thread thread;
    private final Consumer<KafkaReceiver> onClose;
    private boolean first = true;

    /** @param retries null for a temporary subscription, which retries in memory */
    KafkaReceiver(
            Broker broker,
            Address.Source source,
            IPositions positions,
            @Nullable Retries retries,
            ThreadFactory threads,
            Consumer<KafkaReceiver> onClose) {
        this.broker = broker;
        this.source = source;
        this.retries = retries;
        this.onClose = onClose;
        this.loop = new PollLoop(broker, source, positions, retries);
        this.ledger = loop.ledger();
        try {
            this.thread = threads.newThread(loop);
            thread.start();
        } catch (RuntimeException e) {
            loop.stop();
            throw e;
        }
    }

    @Override
    public List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
        List<Delivery> deliveries = ledger.take(
                maxMessages,
                maxBytes,
                System.nanoTime()
                        + Collections.min(List.of(wait, Limits.MAX_DURATION)).toNanos());
        if (deliveries != null && deliveries.isEmpty() && (first || wait.compareTo(FETCH_TIME) < 0)) {
            long deadline = System.nanoTime() + (first ? JOIN_PATIENCE : LOOK_PATIENCE);
            ledger.awaitRead(broker.cluster().ends(ledger.awaitPartitions(deadline)), deadline);
            deliveries = ledger.take(maxMessages, maxBytes, System.nanoTime());
        }
        first &= deliveries == null;
        return requireNonNullElse(deliveries, List.of());
    }

    @Override
    public void wakeUp() {
        ledger.wakeUp();
    }

    Address.Source source() {
        return source;
    }

    Ledger ledger() {
        return ledger;
    }

    /** Takes deliveries that were current a moment ago, and returns those that no longer are. */
    List<Delivery> redeliver(List<Redelivery> redeliveries) {
        List<Long> positions = retries == null
                ? Collections.nCopies(redeliveries.size(), Checkpoint.NO_NOTES)
                : retries.store(redeliveries);
        List<Delivery> stale = new ArrayList<>();
        for (int i = 0; i < redeliveries.size(); i++) {
            Redelivery retry = redeliveries.get(i);
            Note note = new Note(
                    positions.get(i),
                    retry.envelope().headers(),
                    System.nanoTime() + retry.delay().toNanos());
            boolean copied = retries != null && Receipt.of(retry.delivery()).entry.key == null;
            stale.addAll(
                    copied ? ledger.complete(List.of(retry.delivery())) : ledger.retryInPlace(retry.delivery(), note));
        }
        // Until this commit, a crash would bring back the original beside its copy, or without its note.
        ledger.awaitCommit();
        return stale;
    }

    /** Like {@link #redeliver}. */
    List<Delivery> park(List<Parking> parkings) {
        if (retries == null) {
            LOG.log(
                    Level.WARNING,
                    parkings.size() + " message(s) of the temporary " + source
                            + " failed for good. It keeps no dead letters.");
        } else {
            broker.deadLetters().store(source, parkings);
        }
        List<Delivery> stale =
                ledger.complete(parkings.stream().map(Parking::delivery).toList());
        ledger.awaitCommit();
        return stale;
    }

    /** Begins to close, so that several receivers can do so side by side. */
    void stop() {
        loop.stop();
    }

    @Override
    public void close() {
        stop();
        boolean interrupted = Thread.interrupted();
        try {
            if (!loop.awaitEnd()) {
                thread.interrupt();
            }
            thread.join(1_000);
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            onClose.accept(this);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
