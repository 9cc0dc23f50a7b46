package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.MessagingException;
import io.tidings.spi.Delivery;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Consumes an ordered source. Of all its consumers only the holder of the {@link Shelf} is active. That one reads the
 * shelf, then the queue, and lets one message of each key out at a time.
 *
 * <p>The queue's prefetch never changes. A quorum queue hands out returned messages in the order of their return, so a
 * consumer that took only some of its predecessor's, and then went too, would put those behind the rest.
 *
 * <p>This object's lock guards the held messages, also while they are copied. The thread that reads the socket never
 * takes it. If a copy fails, the intake does: the next one starts from what the broker has.
 */
final class OrderedIntake extends Intake {
    private static final long TICK_MILLIS = 50;
    /** Messages are pushed to an ordered receiver, so even one that will not wait has to allow for their way here. */
    private static final Duration LEAST_WAIT = Duration.ofMillis(150);

    private final ConsumerChannel channel;
    private final Shelf shelf;
    private final boolean uncontested;
    private final int prefetch;
    private final Queue<Arrival> fromQueue = new ConcurrentLinkedQueue<>();
    private final Queue<Arrival> fromShelf = new ConcurrentLinkedQueue<>();
    private final Semaphore work = new Semaphore(0);
    private final CountDownLatch started = new CountDownLatch(1);
    private final HeldMessages held = new HeldMessages();
    private boolean readingQueue;
    private long renewedAt;
    private long tickedAt;

    OrderedIntake(Broker broker, Address.Source source, Outlet outlet) {
        super(broker, source, outlet);
        prefetch = broker.settings().orderedPrefetch;
        uncontested = broker.catalog()
                .queue(Names.shelf(source))
                .filter(state -> state.consumers() == 0)
                .isPresent();
        channel = broker.openChannel(source, Names.queue(source), this::fail);
        shelf = new Shelf(broker, source, this::fail);
    }

    void start() {
        shelf.consume(arrival -> arrive(fromShelf, arrival));
        broker.threads().run(this::run);
    }

    @Override
    public void resize(int window) {
        outlet.resize(window);
        if (window == 0 && outlet.waiting() > 0 && isOpen()) {
            abandon(outlet.withdraw());
        }
    }

    @Override
    void fill(int maxMessages, long maxBytes, Duration wait) {
        try {
            if (uncontested) {
                started.await(broker.connections().patience().toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
        outlet.await(wait.compareTo(LEAST_WAIT) < 0 ? LEAST_WAIT : wait);
    }

    @Override
    synchronized void complete(List<Delivery> deliveries) {
        List<HeldMessage> messages = deliveries.stream().map(held::get).toList();
        acknowledge(messages);
        messages.forEach(held::remove);
        offerRunnable();
    }

    @Override
    synchronized void abandon(List<Delivery> deliveries) {
        deliveries.stream().map(held::get).forEach(held::schedule);
        offerRunnable();
    }

    @Override
    synchronized void redeliver(List<Redelivery> redeliveries) {
        IdentityHashMap<Redelivery, HeldMessage.Sleep> sleeps = new IdentityHashMap<>();
        redeliveries.stream()
                .filter(redelivery -> !redelivery.delay().isZero())
                .forEach(redelivery -> sleeps.put(redelivery, HeldMessage.Sleep.of(redelivery.delay())));
        shelf.sendReminders(List.copyOf(sleeps.values()));
        List<HeldMessage> messages = new ArrayList<>();
        for (Redelivery redelivery : redeliveries) {
            HeldMessage message = held.get(redelivery.delivery());
            message.envelope = redelivery.envelope();
            message.count = 1;
            message.sleep = sleeps.get(redelivery);
            messages.add(message);
        }
        shelve(messages);
        messages.forEach(held::schedule);
        offerRunnable();
    }

    /**
     * Closing makes the broker count every held message once more. So those that nobody has seen get a copy with a count
     * that is one lower, unless all are on their first delivery from the queue, when once more does no harm.
     */
    @Override
    synchronized void tidyUp() {
        Set<Long> unseen = new HashSet<>();
        outlet.withdraw().forEach(delivery -> unseen.add(Receipt.of(delivery).number));
        boolean harmless = held.unshelved().stream().allMatch(message -> message.count == 1);
        List<HeldMessage> messages = held.all().stream()
                .filter(message -> message.shelved || !harmless)
                .toList();
        if (!messages.isEmpty() && broker.publisher().isReady()) {
            messages.stream()
                    .filter(message -> unseen.contains(message.number) || !held.hasTurn(message))
                    .forEach(message -> message.count--);
            shelve(messages);
        }
        if (readingQueue) {
            channel.awaitAcknowledged(cannotArrive -> {});
        }
        shelf.awaitRemoved();
    }

    @Override
    void closeChannels() {
        channel.close();
        shelf.close();
        work.release();
    }

    private void arrive(Queue<Arrival> inbox, Arrival arrival) {
        inbox.add(arrival);
        work.release();
    }

    private void run() {
        try {
            shelf.offerBaton();
            while (isOpen() && fromShelf.isEmpty()) {
                awaitWork();
            }
            if (isOpen()) {
                shelf.renewBaton();
                takeOver();
            }
            while (isOpen()) {
                step();
                started.countDown();
                awaitWork();
            }
        } catch (InterruptedException e) {
            fail(Failures.interrupted(e));
        } catch (RuntimeException e) {
            fail(e);
        } finally {
            started.countDown();
        }
    }

    private void awaitWork() throws InterruptedException {
        if (work.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
            work.drainPermits();
        }
    }

    private synchronized void takeOver() {
        List<Arrival> found = drain(fromShelf);
        List<HeldMessage> copies = new ArrayList<>();
        found.forEach(arrival -> Shelf.message(arrival).ifPresentOrElse(copies::add, () -> fromShelf.add(arrival)));
        shelf.remove(held.restore(copies));
        if (found.stream().anyMatch(Arrival::needsFreshCopy) && isOpen()) {
            shelve(held.all());
        }
        renewedAt = System.nanoTime();
        tickedAt = renewedAt;
    }

    private synchronized void step() {
        if (!isOpen()) {
            return;
        }
        long now = System.nanoTime();
        // During an alarm, what needs no copy flows on.
        boolean canCopy = broker.publisher().isReady();
        // The broker closes a channel that holds a message past its consumer_timeout, so all get fresh copies in time.
        boolean renew =
                canCopy && now - renewedAt > broker.settings().renewInterval.toNanos();
        boolean recount = false;
        if (renew || !held.isShelfFull()) {
            for (Arrival arrival : drain(fromQueue)) {
                held.add(arrival);
                recount |= arrival.needsFreshCopy();
            }
        }
        if (renew) {
            shelf.renewBaton();
            shelve(held.all());
            renewedAt = now;
        } else if (canCopy && recount) {
            shelve(held.unshelved());
        } else if (canCopy && !held.isShelfFull()) {
            shelve(held.clogging(prefetch / 2, now));
        }
        boolean tick = now - tickedAt > TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS / 2);
        if (canCopy && !outlet.isHalted() && (tick || !fromShelf.isEmpty())) {
            wakeSleepers(now);
        }
        offerRunnable();
        if (!readingQueue && outlet.waiting() < prefetch) {
            channel.consume(prefetch, arrival -> arrive(fromQueue, arrival));
            readingQueue = true;
        }
    }

    /** Besides reminders, the shelf now brings spare batons, which just go. */
    private void wakeSleepers(long now) {
        tickedAt = now;
        List<Arrival> signals = drain(fromShelf);
        if (signals.stream().anyMatch(signal -> Shelf.message(signal).isPresent())) {
            throw new MessagingException(
                    "An earlier consumer of " + source + " gave a message back late. Its order is being restored.");
        }
        // The new copy no longer sleeps, so that a crash from here on counts against the message.
        shelve(held.wake(Shelf.reminders(signals), now));
        shelf.discard(signals);
    }

    /** With each message that is still in the queue must come all earlier ones of its key. */
    private void shelve(List<HeldMessage> messages) {
        if (messages.isEmpty()) {
            return;
        }
        try {
            List<Long> tags = shelf.put(messages);
            acknowledge(messages);
            for (int i = 0; i < messages.size(); i++) {
                held.shelved(messages.get(i), tags.get(i));
            }
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        }
    }

    private void acknowledge(List<HeldMessage> messages) {
        List<Long> onShelf = new ArrayList<>();
        List<Long> inQueue = new ArrayList<>();
        messages.forEach(message -> (message.shelved ? onShelf : inQueue).add(message.tag));
        shelf.remove(onShelf);
        channel.acknowledge(inQueue);
    }

    /**
     * The core halts the stream to run one isolated message alone. Any other would be charged for its crash too, so
     * those sleep until the stream resumes.
     */
    private void offerRunnable() {
        boolean halted = outlet.isHalted() && broker.publisher().isReady();
        List<HeldMessage> bystanders = new ArrayList<>();
        for (HeldMessage message : held.takeRunnable()) {
            if (halted && isIsolated(message.envelope)) {
                message.sleep = HeldMessage.Sleep.of(Duration.ZERO);
                bystanders.add(message);
            } else {
                outlet.offer(delivery(message.envelope, message.count, message.number));
            }
        }
        shelve(bystanders);
        bystanders.forEach(held::schedule);
    }

    private static List<Arrival> drain(Queue<Arrival> inbox) {
        return Stream.generate(inbox::poll).takeWhile(Objects::nonNull).toList();
    }
}
