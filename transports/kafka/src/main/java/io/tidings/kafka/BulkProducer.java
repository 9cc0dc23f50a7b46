package io.tidings.kafka;

import io.tidings.ConfigurationException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * A producer that lingers until it is flushed, so that a batch goes out as one request where a prompt producer would
 * make several. A flush waits for everything that its producer holds, so this one serves one sender at a time.
 */
final class BulkProducer implements AutoCloseable {
    private static final Logger LOG = System.getLogger(BulkProducer.class.getName());

    private final Supplier<Producer<byte[], byte[]>> factory;
    private final AtomicBoolean lent = new AtomicBoolean();

    // Guarded by this.
    private @Nullable Producer<byte[], byte[]> producer;
    private boolean closed;

    /** @param factory called on first use, so an application that sends no batches has no second producer */
    BulkProducer(Supplier<Producer<byte[], byte[]>> factory) {
        this.factory = factory;
    }

    /** Returns false, and has done nothing, if the producer is not to be had. */
    boolean tryLend(Consumer<Producer<byte[], byte[]>> sender) {
        if (!lent.compareAndSet(false, true)) {
            return false;
        }
        try {
            Producer<byte[], byte[]> own = open();
            if (own != null) {
                sender.accept(own);
            }
            return own != null;
        } catch (RuntimeException e) {
            discard(Duration.ZERO); // what it still holds would hold up the next sender
            throw e;
        } finally {
            lent.set(false);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        discard(Publisher.CLOSING);
    }

    /** The factory may wait for the cluster, so it runs without the lock that closing needs. */
    private @Nullable Producer<byte[], byte[]> open() {
        synchronized (this) {
            if (producer != null || closed) {
                return producer;
            }
        }
        try {
            return keep(factory.get());
        } catch (ConfigurationException e) {
            // As when the application's timeouts leave no room for a linger.
            LOG.log(Level.INFO, "Large batches go the slower way of other sends. {0}", e.getMessage());
            close();
            return null;
        }
    }

    private synchronized @Nullable Producer<byte[], byte[]> keep(Producer<byte[], byte[]> made) {
        producer = made;
        if (closed) {
            discard(Duration.ZERO);
        }
        return producer;
    }

    private synchronized void discard(Duration patience) {
        try {
            if (producer != null) {
                producer.close(patience);
            }
        } catch (InterruptException e) {
            // Its thread ends all the same, and this one's flag is set again.
        } finally {
            producer = null;
        }
    }
}
