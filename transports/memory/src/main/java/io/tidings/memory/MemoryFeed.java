package io.tidings.memory;

import io.tidings.MessagingException;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IMessageFeed;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;

/** Streams what a receiver gets to a sink, on a thread that ends when the receiver closes. */
final class MemoryFeed implements IMessageFeed {
    private static final Duration WAIT = Duration.ofMinutes(1);

    private final MemoryReceiver receiver;
    private final IDeliverySink sink;

    private MemoryFeed(MemoryReceiver receiver, IDeliverySink sink) {
        this.receiver = receiver;
        this.sink = sink;
    }

    static MemoryFeed start(MemoryReceiver receiver, int window, IDeliverySink sink, ThreadFactory threads) {
        MemoryFeed feed = new MemoryFeed(receiver, sink);
        feed.resize(window);
        threads.newThread(feed::stream).start();
        return feed;
    }

    @Override
    public void resize(int window) {
        receiver.resize(window);
    }

    @Override
    public void close() {
        receiver.close();
    }

    private void stream() {
        try {
            while (!receiver.isClosed()) {
                receiver.feed(sink, WAIT);
                if (Thread.currentThread().isInterrupted()) {
                    throw new MessagingException(
                            "The thread that reads " + receiver.buffer.source + " was interrupted.");
                }
            }
        } catch (RuntimeException e) {
            sink.fail(e);
        }
    }
}
