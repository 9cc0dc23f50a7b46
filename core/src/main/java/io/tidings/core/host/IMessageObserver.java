package io.tidings.core.host;

import io.tidings.Address;
import io.tidings.IReceivedMessage;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Watches messages pass, for telemetry and tests. It is called on the threads that do the work, and must not throw. */
public interface IMessageObserver {
    IMessageObserver NONE = new IMessageObserver() {};

    /** A message is about to be sent. The observer may add headers. The observation can end on another thread. */
    default IObservation sending(Address destination, Object message, Map<String, String> headers) {
        return IObservation.NONE;
    }

    /** A message is stored, and its transaction, if it had one, has committed. */
    default void sent(Address destination, Object message, Envelope envelope) {}

    /** An attempt begins. The observation ends on the same thread, after the attempt's transaction. */
    default IObservation handling(IReceivedMessage<?> message, String handler) {
        return IObservation.NONE;
    }

    /**
     * A delivery has been settled.
     *
     * @param envelope what was kept of it, which for a dead letter has the reason
     */
    default void settled(Delivery delivery, Result result, Envelope envelope) {}

    /** A delivery found no handler. */
    default void unhandled(Delivery delivery) {}

    /** A delivery found no handler, and its subscriber ignores others. */
    default void skipped(Delivery delivery) {}

    /** Messages were published to a topic with no subscription. */
    default void discarded(Address.Topic topic, int count) {}

    /** Something that began, and will end once. */
    @FunctionalInterface
    interface IObservation {
        IObservation NONE = failure -> {};

        void end(@Nullable Throwable failure);
    }

    /** What became of a delivery. */
    enum Result {
        COMPLETED,
        RETRIED,
        PARKED,
        /** It went back with no attempt spent. */
        RELEASED,
        /** Its lease was gone, or it could not be settled. It will be delivered again. */
        LOST
    }
}
