package io.tidings.spi;

/** Keeps the order of partition keys, as {@link IMessageTransport} describes it. */
public interface ISupportsOrdering {
    /** Whether it does so only on destinations that were {@linkplain io.tidings.DestinationDeclaration#ordered() declared ordered}. */
    default boolean needsOrderedDestination() {
        return false;
    }
}
