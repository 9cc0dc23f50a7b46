package io.tidings.core.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Signal;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsPull;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * One job type, as the queue that a {@link ReceiveLoop} expects. The receipt of each delivery is its {@link JobRun}.
 * Every way in which a job finishes counts as completing it, and the run says which it was.
 *
 * <p>It claims until a claim comes back empty. Then it is drained, and waits for the store to announce a job, or for the
 * {@link JobWatch} to find one due.
 */
final class JobQueue
        implements IMessageTransport,
                ISupportsPull,
                ISupportsRedeliveryDelay,
                ISupportsLockRenewal,
                ISupportsTransactions {
    private final Address.Queue address;
    private final IJobRuntimeStore store;
    private final Runnable lookSoon;
    private final Signal changed = new Signal();
    private volatile boolean drained;

    /** Whether the watch has passed over this type, and so may not know when its next job is due. */
    private volatile boolean unwatched;

    /** @param lookSoon makes the watch look at the store */
    JobQueue(String type, IJobRuntimeStore store, Runnable lookSoon) {
        this.address = new Address.Queue(type);
        this.store = store;
        this.lookSoon = lookSoon;
    }

    Address.Queue address() {
        return address;
    }

    /** Whether the watch must find out when the next job is due. If not, it is called once that changes. */
    boolean needsWatching() {
        unwatched = true;
        boolean needed = drained;
        if (needed) {
            unwatched = false;
        }
        return needed;
    }

    /** Says that jobs may be due, and that the watch wants to hear when they have been taken. */
    void ring() {
        unwatched = true;
        announce();
    }

    private void announce() {
        drained = false;
        changed.raise();
    }

    @Override
    public IMessageReceiver openReceiver(DestinationDeclaration source) {
        Receiver receiver = new Receiver(store.watch(address.name(), this::announce));
        ring();
        return receiver;
    }

    @Override
    public List<Delivery> complete(List<Delivery> deliveries) {
        return stale(deliveries, store.settle(map(deliveries, JobRun::ending)));
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        List<JobClaim> stale =
                store.settle(redeliveries.stream().map(JobQueue::queuedAgain).toList());
        lookSoon.run();
        return stale(redeliveries.stream().map(Redelivery::delivery).toList(), stale);
    }

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        return stale(deliveries, store.release(map(deliveries, JobRun::claim)));
    }

    @Override
    public List<Delivery> renewLocks(List<Delivery> deliveries) {
        return stale(deliveries, store.renew(map(deliveries, JobRun::claim)));
    }

    @Override
    public Duration lockDuration(Address.Source source) {
        return store.leaseDuration();
    }

    @Override
    public Duration maxRedeliveryDelay(Address.Source source) {
        return Limits.MAX_DURATION;
    }

    @Override
    public long maxMessageSize(Address destination) {
        return Limits.MAX_JOB_ARGUMENT_BYTES;
    }

    @Override
    public void send(Address destination, List<OutgoingMessage> messages) {
        throw new UnsupportedOperationException("Jobs are submitted, not sent.");
    }

    /** The transport that has the store connects and closes it. */
    @Override
    public void connect() {}

    @Override
    public void close() {}

    private Delivery delivery(JobClaim claim) {
        Envelope envelope = new Envelope(
                Map.of(MessageHeaders.ID, claim.id()), claim.arguments().getBytes(UTF_8));
        if (claim.failedAttempts() > 0) {
            envelope = envelope.with(MessageHeaders.ATTEMPTS, Integer.toString(claim.failedAttempts()));
        }
        if (claim.isolated()) {
            envelope = envelope.with(MessageHeaders.ISOLATED, "true");
        }
        return new Delivery(address, envelope, claim.count(), new JobRun(claim));
    }

    private static JobOutcome queuedAgain(Redelivery redelivery) {
        Delivery last = redelivery.delivery();
        Attempts next = Attempts.of(new Delivery(last.source(), redelivery.envelope(), 1, last.receipt()));
        return JobRun.of(last).outcome(JobStatus.QUEUED, redelivery.delay(), next.failed(), next.isolated());
    }

    private static <T> List<T> map(List<Delivery> deliveries, Function<JobRun, T> part) {
        return deliveries.stream().map(JobRun::of).map(part).toList();
    }

    private static List<Delivery> stale(List<Delivery> deliveries, List<JobClaim> stale) {
        if (stale.isEmpty()) {
            return List.of();
        }
        Set<JobClaim> lost = Set.copyOf(stale);
        return deliveries.stream()
                .filter(delivery -> lost.contains(JobRun.of(delivery).claim()))
                .toList();
    }

    private final class Receiver implements IMessageReceiver {
        private final Runnable unwatch;
        private final AtomicBoolean woken = new AtomicBoolean();
        private boolean lastClaimHadJobs;

        Receiver(Runnable unwatch) {
            this.unwatch = unwatch;
        }

        @Override
        public List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
            changed.await(() -> !drained || woken.get(), Deadline.after(wait));
            if (woken.getAndSet(false) || drained) {
                return List.of();
            }
            drained = true; // before the claim, so that a ring during it is not lost
            List<JobClaim> claims = store.claim(address.name(), maxMessages, maxBytes);
            if (!claims.isEmpty()) {
                drained = false;
            } else if (unwatched || !lastClaimHadJobs) { // what was announced may be due in a moment
                lookSoon.run();
            }
            lastClaimHadJobs = !claims.isEmpty();
            return claims.stream().map(JobQueue.this::delivery).toList();
        }

        @Override
        public void wakeUp() {
            woken.set(true);
            changed.raise();
        }

        /** Whatever is still held comes back when its lease runs out. */
        @Override
        public void close() {
            unwatch.run();
        }
    }
}
