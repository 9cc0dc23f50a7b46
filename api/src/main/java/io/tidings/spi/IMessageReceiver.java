package io.tidings.spi;

import io.tidings.DestinationNotFoundException;
import java.time.Duration;
import java.util.List;

/** Takes messages from one source. One thread at a time receives, while others settle. */
public interface IMessageReceiver extends AutoCloseable {
    /**
     * Returns due messages as soon as there are any, or none when the wait is over. The core may not call this for a
     * long time while its handlers are busy; what the receiver has handed out stays held meanwhile.
     *
     * @param maxMessages at least 1
     * @param maxBytes a bound on the bodies together, which the last message may overstep
     * @param wait zero still looks once
     * @throws DestinationNotFoundException if the source was deleted
     */
    List<Delivery> receive(int maxMessages, long maxBytes, Duration wait);

    /** Makes the running or else the next {@link #receive} stop waiting. Called from another thread, in place of an interrupt. */
    void wakeUp();

    /** Makes the settlements so far permanent, and frees the messages that are still held. */
    @Override
    void close();
}
