package io.tidings.core.send;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.TransportUnavailableException;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.TopologyMode;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Lets a send that reaches the broker only later fail at the call, as a direct one does, if its destination is missing
 * and will not be created. It asks with a send of no messages, until a destination has been found once.
 *
 * <p>Transactions must go on committing while the broker is down. So another thread asks, and a send that gets no
 * answer in time goes ahead.
 */
final class DestinationCheck {
    private static final Logger LOG = System.getLogger(DestinationCheck.class.getName());
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int REMEMBERED = 10_000;

    /** All senders share the deadline, so a silent broker holds them up once. */
    private record Question(FutureTask<?> answer, Deadline deadline) {}

    private final Environment environment;
    private final DirectPath broker;
    private final Map<Address, Question> asked = new ConcurrentHashMap<>();

    DestinationCheck(Environment environment, DirectPath broker) {
        this.environment = environment;
        this.broker = broker;
    }

    /** @throws DestinationNotFoundException if the broker says so */
    void require(Address destination) {
        if (environment.topologyMode() == TopologyMode.ENSURE
                || !broker.connection().connector().isConnected()) {
            return;
        }
        try {
            Question question = questionAbout(destination);
            question.answer().get(question.deadline().remaining().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException | RejectedExecutionException e) {
            if (e.getCause() instanceof DestinationNotFoundException missing) {
                throw new DestinationNotFoundException(destination, missing.getCause());
            }
            LOG.log(Level.DEBUG, () -> "It is not known whether the " + destination + " exists.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Question questionAbout(Address destination) {
        if (asked.size() > REMEMBERED) {
            asked.clear();
        }
        return asked.computeIfAbsent(destination, unknown -> {
            FutureTask<?> answer = new FutureTask<>(() -> ask(destination), true);
            environment.threads().execute(answer);
            return new Question(answer, Deadline.after(PATIENCE));
        });
    }

    private void ask(Address destination) {
        try {
            broker.send(destination, List.of());
        } catch (DestinationNotFoundException | TransportUnavailableException e) {
            asked.remove(destination); // the next answer may differ
            throw e;
        }
    }
}
