package io.tidings.core.send;

import io.tidings.Address;
import io.tidings.IMessageScheduler;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.SendOptions;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.host.SafeText;
import io.tidings.core.routing.Router;
import io.tidings.core.routing.Routes;
import io.tidings.core.send.Paths.Path;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ITransaction;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Schedules on the transport where it can, and otherwise in the store. A token's prefix says which has the message. */
public final class Scheduler implements IMessageScheduler {
    private static final String ON_TRANSPORT = "t:";
    private static final String IN_STORE = "s:";

    /** For a message that no transaction will ever deliver. */
    private static final String NOWHERE = "rolled-back";

    private final Router router;
    private final Encoder encoder;
    private final Paths paths;
    private final Sender sender;
    private final Environment environment;
    private final Connection connection;

    public Scheduler(Environment environment, Router router, Encoder encoder, Paths paths, Sender sender) {
        this.environment = environment;
        this.router = router;
        this.encoder = encoder;
        this.paths = paths;
        this.sender = sender;
        this.connection = paths.direct().connection();
    }

    @Override
    public String schedule(Object message, Instant due, SendOptions options) {
        Class<?> type = Encoder.typeOf(message);
        boolean published = router.topics().explicit(type).isPresent()
                && router.queues().explicit(type).isEmpty();
        return schedule(published ? router.topics() : router.queues(), message, due, options);
    }

    @Override
    public String schedulePublish(Object message, Instant due, SendOptions options) {
        return schedule(router.topics(), message, due, options);
    }

    @Override
    public boolean cancel(String token) {
        boolean inTransaction = environment.transactions().current().isPresent();
        String clean = token.strip();
        if (clean.startsWith(IN_STORE)) {
            return paths.outbox().cancel(clean.substring(IN_STORE.length()), inTransaction);
        }
        if (clean.startsWith(ON_TRANSPORT)) {
            if (inTransaction && !connection.joinsTransactions()) {
                throw connection.unsupported(
                        "cancelling inside a transaction, as a rollback could not bring the message back",
                        "Cancel after the commit, or schedule in a transaction too, which keeps the message in the store.");
            }
            return connection.call(inTransaction, () -> scheduling().cancel(clean.substring(ON_TRANSPORT.length())));
        }
        if (clean.equals(NOWHERE)) {
            return false;
        }
        throw new IllegalArgumentException("'" + SafeText.line(token) + "' is not a token that schedule() returned.");
    }

    private String schedule(Routes<?> routes, Object message, Instant due, SendOptions options) {
        if (!options.delay().isZero()) {
            throw new IllegalArgumentException("A scheduled message has its instant, and takes no delay beside it.");
        }
        if (due.isAfter(environment.now().plus(Limits.MAX_DURATION))) {
            throw new IllegalArgumentException(due + " is more than 100 years ahead.");
        }
        Instant from = Collections.max(List.of(due, environment.now()));
        Map<String, String> deadline = options.timeToLive()
                .map(life -> Map.of(MessageHeaders.DEADLINE, from.plus(life).toString()))
                .orElse(Map.of());
        ITransaction transaction = paths.transactionFor(options);
        Encoded encoded = encoder.encode(Sender.route(routes, message, options), message, options, deadline);
        StringBuilder token = new StringBuilder();
        Sender.observed(
                List.of(encoded),
                () -> token.append(store(encoded, due.isBefore(Instant.EPOCH) ? Instant.EPOCH : due, transaction)));
        sender.reportSent(List.of(encoded), transaction);
        return token.toString();
    }

    private String store(Encoded encoded, Instant due, @Nullable ITransaction transaction) {
        Address destination = encoded.destination();
        Path path = paths.chooseForSchedule(destination, encoded.outgoing(), transaction);
        if (transaction != null && transaction.isRollbackOnly()) {
            return NOWHERE;
        }
        if (path == Path.OUTBOX || path == Path.OUTBOX_JOINED) {
            return IN_STORE + paths.outbox().schedule(destination, encoded.outgoing(), due, transaction != null);
        }
        Supplier<String> schedule = () -> scheduling().schedule(destination, encoded.outgoing(), due);
        return ON_TRANSPORT
                + (path == Path.JOINED
                        ? connection.call(true, schedule)
                        : paths.direct().to(destination, schedule));
    }

    private ISupportsScheduling scheduling() {
        return connection.require(ISupportsScheduling.class, "scheduling");
    }
}
