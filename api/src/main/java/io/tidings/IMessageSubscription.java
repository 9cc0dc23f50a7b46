package io.tidings;

/** A running subscriber. Unless it is temporary, its subscription goes on collecting after {@link #close()}. */
public interface IMessageSubscription extends IMessageConsumer {
    @Override
    Address.Subscription source();
}
