package io.tidings.cdi;

import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.core.host.ITransactionControl;
import io.tidings.core.host.IWork;
import io.tidings.spi.ITransaction;
import jakarta.enterprise.inject.Instance;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The core's transactions, on JTA. Loaded only where that API is present. */
final class JtaControl implements ITransactionControl {
    private static final String REGISTRY = "java:comp/TransactionSynchronizationRegistry";

    private final Instance<Object> beans;
    private final TransactionBoundaries boundaries;
    private volatile @Nullable TransactionSynchronizationRegistry registry;

    private JtaControl(Instance<Object> beans) {
        this.beans = beans;
        this.boundaries = beans.select(TransactionBoundaries.class).get();
    }

    /** The API alone is not enough: in Java SE, a JPA provider brings it without a transaction manager. */
    static ITransactionControl ifManaged(Instance<Object> beans) {
        boolean managed = Jndi.find(REGISTRY, Object.class).isPresent()
                || beans.select(TransactionSynchronizationRegistry.class).isResolvable()
                || beans.select(UserTransaction.class).isResolvable();
        return managed ? new JtaControl(beans) : NONE;
    }

    @Override
    public Optional<ITransaction> current() {
        int status = registry().getTransactionStatus();
        if (status == Status.STATUS_NO_TRANSACTION || status == Status.STATUS_COMMITTED) {
            return Optional.empty();
        }
        // A transaction that timed out looks like one that is calling its AFTER_FAILURE observers, but still owns its
        // sends.
        if (status != Status.STATUS_ACTIVE && status != Status.STATUS_MARKED_ROLLBACK && isInAfterCompletion()) {
            return Optional.empty();
        }
        return Optional.of(JtaTransaction.current(registry(), this));
    }

    @Override
    public void inNewTransaction(IWork work) throws Exception {
        AtomicBoolean committed = new AtomicBoolean();
        boundaries.inNew(() -> {
            current().orElseThrow(JtaControl::noInterceptor).afterCommit(() -> committed.set(true));
            try {
                work.run();
            } catch (Exception | Error e) {
                // The interceptors would commit after a checked exception, and some after an Error.
                if (registry().getTransactionStatus() == Status.STATUS_ACTIVE) {
                    registry().setRollbackOnly();
                }
                throw e;
            }
        });
        if (!committed.get()) {
            throw new MessagingException(
                    "The handler returned, but its transaction was marked for rollback or timed out.");
        }
    }

    @Override
    public <T> T outside(Supplier<T> work) {
        return registry().getTransactionStatus() == Status.STATUS_NO_TRANSACTION
                ? work.get()
                : boundaries.outside(work);
    }

    /** Found on first use, because some servers bind no {@code java:comp} names while they validate a deployment. */
    private TransactionSynchronizationRegistry registry() {
        TransactionSynchronizationRegistry found = registry;
        if (found == null) {
            found = Jndi.find(REGISTRY, TransactionSynchronizationRegistry.class)
                    .or(() -> Beans.find(beans, TransactionSynchronizationRegistry.class))
                    .orElseThrow(() -> new MessagingException(REGISTRY + " cannot be reached from this thread."
                            + " Until the application has started, send from the container's threads."));
            registry = found;
        }
        return found;
    }

    private static boolean isInAfterCompletion() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("afterCompletion")));
    }

    private static ConfigurationException noInterceptor() {
        return new ConfigurationException(
                "@Transactional began no transaction. Add the transaction manager's CDI interceptors.");
    }
}
