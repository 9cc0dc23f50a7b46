package io.tidings.spi;

/** Where a feed puts what it gets. Thread-safe, and never blocks. */
public interface IDeliverySink {
    void accept(Delivery delivery);

    /** Reports that the feed has ended: its connection was lost, or its source deleted. */
    void fail(RuntimeException cause);
}
