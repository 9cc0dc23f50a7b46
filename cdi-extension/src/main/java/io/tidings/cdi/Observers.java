package io.tidings.cdi;

import io.tidings.Address;
import io.tidings.IReceivedMessage;
import io.tidings.core.host.IMessageObserver;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import jakarta.enterprise.inject.Instance;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells the application's observer beans. They are found at the first send or at the start, because a server's telemetry
 * is not ready while it validates the deployment. One that throws is logged, and costs no message.
 */
final class Observers implements IMessageObserver {
    private static final Logger LOG = System.getLogger(Observers.class.getName());

    private final Instance<IMessageObserver> beans;
    private volatile @Nullable List<IMessageObserver> found;

    Observers(Instance<IMessageObserver> beans) {
        this.beans = beans;
    }

    /** Lets the core skip its reports once it is known that nobody listens. */
    IMessageObserver orNone() {
        List<IMessageObserver> known = found;
        return known != null && known.isEmpty() ? NONE : this;
    }

    List<IMessageObserver> all() {
        List<IMessageObserver> known = found;
        return known != null ? known : find();
    }

    @Override
    public IObservation sending(Address destination, Object message, Map<String, String> headers) {
        return begin(observer -> observer.sending(destination, message, headers));
    }

    @Override
    public void sent(Address destination, Object message, Envelope envelope) {
        tell(all(), observer -> observer.sent(destination, message, envelope));
    }

    @Override
    public IObservation handling(IReceivedMessage<?> message, String handler) {
        return begin(observer -> observer.handling(message, handler));
    }

    @Override
    public void settled(Delivery delivery, Result result, Envelope envelope) {
        tell(all(), observer -> observer.settled(delivery, result, envelope));
    }

    @Override
    public void unhandled(Delivery delivery) {
        tell(all(), observer -> observer.unhandled(delivery));
    }

    @Override
    public void skipped(Delivery delivery) {
        tell(all(), observer -> observer.skipped(delivery));
    }

    @Override
    public void discarded(Address.Topic topic, int count) {
        tell(all(), observer -> observer.discarded(topic, count));
    }

    private synchronized List<IMessageObserver> find() {
        List<IMessageObserver> known = found;
        if (known == null) {
            known = beans.stream().filter(observer -> !NONE.equals(observer)).toList();
            found = known;
        }
        return known;
    }

    /** Observations nest, so the last to begin is the first to end. */
    private IObservation begin(Function<IMessageObserver, IObservation> start) {
        Deque<IObservation> begun = new ArrayDeque<>(2);
        tell(all(), observer -> begun.addFirst(start.apply(observer)));
        return failure -> tell(begun, observation -> observation.end(failure));
    }

    private static <T> void tell(Collection<T> listeners, Consumer<T> news) {
        for (T listener : listeners) {
            try {
                news.accept(listener);
            } catch (RuntimeException | Error e) { // such as a telemetry library that lacks a class

                LOG.log(Level.WARNING, "A message observer failed. The message is not affected.", e);
            }
        }
    }
}
