package io.tidings.spi;

/**
 * Takes part in the application's transactions. While {@link ITransportContext#transaction()} is present, {@code send},
 * {@code complete}, {@code schedule} and {@code cancel} take effect if and only if it commits, and need no second
 * connection. So such a send creates a missing queue itself if {@link ITransportContext#createsTopology()}.
 *
 * <p>The core suspends the transaction around every other call, unless a capability says otherwise. A transport
 * without this capability ignores transactions.
 */
public interface ISupportsTransactions {}
