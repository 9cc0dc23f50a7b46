package io.tidings.bench;

import java.util.List;

/** One way of moving orders through a service. It has one queue, and a constructor that takes a {@link Service}. */
public interface IContender extends AutoCloseable {
    /** The handlers that run at once. */
    int CONCURRENCY = 16;

    /** Returns once the order is stored. */
    void send(Order order) throws Exception;

    /** Returns once all are stored. */
    void sendBatch(List<Order> orders) throws Exception;

    /** Handles orders until the result is closed, and reports each to {@link Arrivals}. */
    AutoCloseable consume() throws Exception;

    /** Empties the queue, and throws unless it held the orders 0 to {@code count} - 1. */
    default void takeAll(int count) throws Exception {
        drain(count);
    }

    /** Handles the orders 0 to {@code count} - 1, and returns how many that were each second. */
    @SuppressWarnings("try") // the consumer only needs to be running
    default double drain(int count) throws Exception {
        Arrivals arrivals = Arrivals.expect(count, false);
        try (AutoCloseable consumer = consume()) {
            return arrivals.awaitAll();
        }
    }

    /** The same contender, with a handler that inserts a row into {@link Charges} as safely as it can. */
    default IContender charging() throws Exception {
        throw new UnsupportedOperationException();
    }

    /** A sender that can wake this contender's handlers only through the service, as another process would. */
    default IContender remote() throws Exception {
        return this;
    }

    @Override
    void close();
}
