package io.tidings.sql;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import io.tidings.MessagingException;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsBacklogMove;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsInbox;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsPull;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Wires the parts together, and hands each call of the contract to the one whose job it is. */
final class SqlTransport
        implements IMessageTransport,
                ISupportsPull,
                ISupportsRedeliveryDelay,
                ISupportsDeadLetter,
                ISupportsDelayedDelivery,
                ISupportsScheduling,
                ISupportsLockRenewal,
                ISupportsPriority,
                ISupportsDeduplication,
                ISupportsOrdering,
                ISupportsProvisioning,
                ISupportsInspection,
                ISupportsBacklogMove,
                ISupportsTransactions,
                ISupportsJobs,
                ISupportsInbox {
    private static final Logger LOG = System.getLogger(SqlTransport.class.getName());

    /** PostgreSQL sends at most 1 GiB a row, and may write bytes as text of twice their size. */
    private static final long MAX_MESSAGE_SIZE = 256 << 20;

    private final SqlSettings settings;
    private final Database database;
    private final Wakeups wakeups;
    private final Poller poller;
    private final Registry registry;
    private final Sender sender;
    private final ScheduledMessages schedules;
    private final Receivers receivers;
    private final Settlements settlements;
    private final DeadLetters deadLetters;
    private final Backlogs backlogs;
    private final Inbox inbox;
    private final IJobRuntimeStore jobStore;

    SqlTransport(ITransportContext context, SqlSettings settings) {
        this.settings = settings;
        database = new Database(context, settings);
        Supplier<IDialect> dialect = dialectOf(database, settings);
        wakeups = new Wakeups(context, settings, database);
        poller = new Poller(context, settings, database, dialect);
        registry = new Registry(database, settings);
        sender = new Sender(context, database, dialect, wakeups);
        schedules = new ScheduledMessages(context, database, dialect, sender, wakeups);
        receivers = new Receivers(database, dialect, registry, wakeups, poller);
        settlements = new Settlements(context, database, dialect, wakeups);
        deadLetters = new DeadLetters(database, dialect, wakeups);
        backlogs = new Backlogs(database, wakeups);
        inbox = new Inbox(database, context.service().orElse(""));
        jobStore = new SqlJobStore(
                database, settings, wakeups, new JobKeys(context.service().orElse("")));
        schedules.relayOn(poller, settings.maxPollingInterval());
        new Housekeeping(database, registry, receivers, wakeups)
                .scheduleOn(poller, settings.lockDuration(), context.deduplicationWindow());
    }

    @Override
    public void connect() {
        database.connect();
        wakeups.start();
        poller.start();
    }

    @Override
    public boolean isDurable() {
        return !database.isInMemory();
    }

    @Override
    public long maxMessageSize(Address destination) {
        return MAX_MESSAGE_SIZE;
    }

    @Override
    public Duration maxDeliveryDelay(Address destination) {
        return Limits.MAX_DURATION;
    }

    @Override
    public Duration maxRedeliveryDelay(Address.Source source) {
        return Limits.MAX_DURATION;
    }

    @Override
    public Duration lockDuration(Address.Source source) {
        return settings.lockDuration();
    }

    @Override
    public void ensure(List<DestinationDeclaration> declarations) {
        registry.ensure(declarations);
    }

    @Override
    public List<String> validate(List<DestinationDeclaration> declarations) {
        return registry.validate(declarations);
    }

    @Override
    public void delete(Address.Source source) {
        registry.delete(Fingerprints.of(source));
        wakeups.signal(Fingerprints.of(source));
    }

    @Override
    public void send(Address destination, List<OutgoingMessage> messages) {
        sender.send(destination, messages);
    }

    @Override
    public String schedule(Address destination, OutgoingMessage message, Instant due) {
        return schedules.schedule(destination, message, due);
    }

    @Override
    public boolean cancel(String token) {
        return schedules.cancel(token);
    }

    @Override
    public IMessageReceiver openReceiver(DestinationDeclaration source) {
        return receivers.open(source.source());
    }

    @Override
    public List<Delivery> complete(List<Delivery> deliveries) {
        return settlements.complete(deliveries);
    }

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        return settlements.abandon(deliveries);
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return settlements.redeliver(redeliveries);
    }

    @Override
    public List<Delivery> renewLocks(List<Delivery> deliveries) {
        return settlements.renew(deliveries);
    }

    @Override
    public List<Delivery> deadLetter(List<Parking> parkings) {
        return settlements.park(parkings);
    }

    @Override
    public List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return deadLetters.list(query);
    }

    @Override
    public long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return deadLetters.count(query);
    }

    @Override
    public int replayDeadLetters(List<DeadLetter> letters) {
        return deadLetters.replay(letters);
    }

    @Override
    public int deleteDeadLetters(List<DeadLetter> letters) {
        return deadLetters.delete(letters);
    }

    @Override
    public List<SourceStatus> inspect(Set<Address.Source> known) {
        return backlogs.inspect(known);
    }

    @Override
    public long moveBacklog(Address.Source from, Address.Source to) {
        return backlogs.move(from, to);
    }

    @Override
    public boolean recordHandled(Address.Source source, String messageId) {
        return inbox.record(source, messageId);
    }

    @Override
    public void pruneInbox(Duration retention) {
        inbox.prune(retention);
    }

    @Override
    public IJobRuntimeStore jobStore() {
        return jobStore;
    }

    @Override
    public void close() {
        poller.close();
        receivers.closeAll();
        try {
            registry.deleteTemporaries();
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "Temporary subscriptions are left to expire.", e);
        }
        wakeups.close();
        database.close();
    }

    /** The choice depends on the product, which is known only once connected. */
    private static Supplier<IDialect> dialectOf(Database database, SqlSettings settings) {
        IDialect portable = new PortableDialect(settings);
        IDialect postgres = settings.dialect() == SqlSettings.Dialect.AUTO ? new PostgresDialect(settings) : portable;
        return () -> database.product() == Product.POSTGRESQL ? postgres : portable;
    }
}
